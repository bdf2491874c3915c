# The server that the pgvector example is tested against. It will not run as root, so it lies where any user can read it.
export WORDWELL_POSTGRES=/var/tmp/wordwell-tools/postgres/bin
WORDWELL_TOOLS=/var/tmp/wordwell-tools conda_install postgres postgresql pgvector=0.8.1
