# The server that the pgvector example is tested against.
conda_install postgres postgresql pgvector=0.8.1
export WORDWELL_POSTGRES="$WORDWELL_TOOLS/postgres/bin"
