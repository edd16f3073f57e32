# Every subject of an IDL file is judged, also one that the newest file has no more.
. "$(dirname "$0")/lib.sh"
echo 'versions = ["{subject}-v{version}.avdl"]' > avrovet.toml
echo 'protocol P { record Order { long id; } void place(Order o); }' > shop-v1.avdl; ci
# A: the last message is removed
echo 'protocol P { record Order { long id; } }' > shop-v2.avdl
run 1 check --git main
run 1 check shop-v2.avdl --against shop-v1.avdl --no-config
# B: Order breaks, and Refund starts to use it
rm shop-v2.avdl
echo 'protocol P { record Order { long id; } record Refund { int x; } }' > shop-v1.avdl; ci
echo 'protocol P { record Order { string id; } record Refund { int x; Order? order = null; } }' > shop-v2.avdl
run 1 check --git main
run 1 audit
# C: the same change in one file, before and after it is committed
fresh
echo 'protocol P { record Order { long id; } record Refund { int x; } }' > shop.avdl; ci
echo 'protocol P { record Order { string id; } record Refund { int x; Order? order = null; } }' > shop.avdl
run 1 check --git main; ci
run 1 audit --git main
