# A subject keeps its git history where it meets versioned files.
. "$(dirname "$0")/lib.sh"
rec '"long"' > order.avsc; ci; rec '"int"' > order.avsc; ci
run 1 audit --git main
# A: the team adopts versioned files
echo 'versions = ["{subject}-v{version}.avsc"]' > avrovet.toml; git mv order.avsc order-v1.avsc; ci
run 1 audit --git main
# B: the subject is deleted, and comes back broken
git rm -q order-v1.avsc; ci; rec '"string"' > order-v2.avsc
run 1 check --git main
