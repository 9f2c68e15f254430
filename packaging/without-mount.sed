# Takes the mount out of ctxfs(1) and the completions, for a build that lacks it.
/^; begin mount$/,/^; end mount$/d
s/\*mount\*, \*unmount\*, //
s/Only a mount, /Only /
s/: the same bytes as the mount, without one//
s/a mount's _REPO_, else //

# bash, fish and zsh
s/_words mount unmount /_words /
/-a \(un\)*mount /d
/^ *'\(un\)*mount\\:/d
