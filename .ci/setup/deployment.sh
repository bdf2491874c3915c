# What builds the image, validates the files in docker/, balances replicas and fuzzes the API.
apt_install buildah nginx-light
conda_install deployment docker-compose=5 kubernetes-server=1.34 kubernetes-client=1.34 etcd
pip_install schemathesis==4.32.5
export PATH="$PATH:$WORDWELL_TOOLS/deployment/bin:/usr/sbin"
