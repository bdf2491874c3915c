# The newest long-term release of Node, on which the tests run a second time.
conda_install node-lts nodejs=26
