# The reference fastText and gensim, which system tests take their expected values from.
pip_install -r "$setup_folder/../../bench/requirements.txt"
