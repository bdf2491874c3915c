# The optional ONNX runtime, kept out of node_modules, and the Python that exports models and gives expected answers.
export WORDWELL_RUNTIME="$WORDWELL_TOOLS/runtime"
export WORDWELL_TORCH="$WORDWELL_TOOLS/torch/bin"
retry env ONNXRUNTIME_NODE_INSTALL=skip npm install --prefix "$WORDWELL_RUNTIME" --no-audit --no-fund \
  onnxruntime-node@1.31.1 tokenizers@0.23.2
conda_install torch python=3.12 pip 'pytorch-cpu=2.8'
WORDWELL_PYTHON="$WORDWELL_TORCH/python" pip_install 'optimum-onnx[onnxruntime]==0.1.0'
