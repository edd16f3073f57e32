# Two protocols with one file name each keep their line in a baseline.
. "$(dirname "$0")/lib.sh"
mkdir a b
echo 'protocol A { void m(long x); }' > a/service.avdl; echo 'protocol B { void n(long y); }' > b/service.avdl; ci
echo 'protocol A { void m(string x); }' > a/service.avdl; echo 'protocol B { void n(string y); }' > b/service.avdl; ci
run 0 audit --git main --write-baseline b.json
expect "baseline lines" 2 "$(grep -c '"key"' b.json)"
