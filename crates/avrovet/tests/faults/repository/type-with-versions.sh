# --type finds its type in versioned files.
. "$(dirname "$0")/lib.sh"
echo 'versions = ["{subject}-v{version}.avdl"]' > avrovet.toml
echo 'protocol P { record Order { long id; } record Refund { int x; } }' > shop-v1.avdl; ci
sed s/long/string/ shop-v1.avdl > shop-v2.avdl
run 1 check --type Order
run 1 check --type Order --git main
