# shellcheck shell=bash disable=SC2154 # scripts/servers sets the shared variables
# SeaweedFS as an S3 store that checks signatures. Its four parts take two ports each.

readonly seaweedfs_version=4.18

seaweedfs_install() { install_conda "seaweedfs-$seaweedfs_version" "seaweedfs=$seaweedfs_version"; }

seaweedfs_port() { echo $((base_port + 32)); }

seaweedfs_run() {
  local port part ports=()
  port=$(seaweedfs_port)
  for part in s3 master volume filer; do ports+=("-$part.port=$((port++))" "-$part.port.grpc=$((port++))"); done
  mkdir -p data
  AWS_ACCESS_KEY_ID=madang AWS_SECRET_ACCESS_KEY=madang-test exec "$cache/seaweedfs-$seaweedfs_version/bin/weed" server \
    -dir=data -ip=127.0.0.1 -ip.bind=127.0.0.1 "${ports[@]}" -s3 -s3.port.iceberg=0 -master.telemetry=false \
    -master.volumeSizeLimitMB=64 -volume.max=64 -volume.minFreeSpace=0 -volume.preStopSeconds=0 -filer.localSocket=filer.sock -s3.localSocket=s3.sock
}

seaweedfs_ready() { curl --silent --fail --noproxy '*' --max-time 2 --output /dev/null "http://127.0.0.1:$(seaweedfs_port)/healthz"; }

seaweedfs_env() { echo "export MADANG_TEST_S3='http://madang:madang-test@127.0.0.1:$(seaweedfs_port)/madang-test'"; }
