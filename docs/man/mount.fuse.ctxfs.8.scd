mount.fuse.ctxfs(8)

# NAME

mount.fuse.ctxfs - mount a repository's contexts through mount and fstab

# SYNOPSIS

*mount -t fuse.ctxfs* [*-o* _OPTIONS_] _REPO_ _DIR_

# DESCRIPTION

*mount*(8) runs this helper for the type fuse.ctxfs. It runs *ctxfs mount* as
one user, whose home it reads and who alone can enter the mount. When root
mounts, none of its environment reaches the daemon.

Root mounts for the owner of _REPO_, unless an option names another user. Anyone
else mounts for themselves, given a line in *fstab*(5) with *user* or *users*.

_DIR_ must belong to that user, and should be outside _REPO_. From Ubuntu 25.04,
AppArmor allows it only in some places, such as the user's home, /mnt and /media;
add others in /etc/apparmor.d/local/fusermount3.

# OPTIONS

Those of *ctxfs mount -o*, and:

*setuid=*_USER_, *user=*_USER_
	Mount for this user, by name or number.

# EXIT STATUS

0 if mounted, 1 for a wrong invocation or user, and 32 if the mount failed.

# EXAMPLE

```
/home/ada/shop /home/ada/shop-context fuse.ctxfs nofail,list=all 0 0
```

# SEE ALSO

*ctxfs*(1), *ctxfs*(5), *fstab*(5), *mount*(8)
