# A git hook refuses a staged break that the working tree no longer has.
. "$(dirname "$0")/lib.sh"
rec '"long"' > order.avsc; ci
printf '#!/bin/sh\nexec avrovet check --git HEAD --quiet\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit
rec '"string"' > order.avsc; git add order.avsc; rec '"long"' > order.avsc
git -c user.name=t -c user.email=t@example.com commit -qm break; expect "the exit of git commit" 1 $?
