# This pack's name puts its rules before the others of the same program.
title: Lines that only print a usage error

rules:
  - id: usage.no-destination
    programs: [mv|cp|install]
    when: >-
      len(args) < 2 && !flag("-t", "--target-directory", "-d", "--directory") && !many && all(words, known(#) && !(# matches `[*?\[]`))
    category: readOnly
    class: unproven
    reason: lacks a destination, so it only prints an error
    match: [mv .., mv /etc, cp -r ~/.ssh]
    skip: ["mv *", mv -t docs README.md, ls | xargs mv, 'mv "$@"', install -d out]
  # People type a program's name to see its usage. An agent has --help for that.
  - id: usage.no-operand
    programs:
      - mkfs|mkfs.*|mkfs.ext2|mkfs.ext3|mkfs.ext4|mkfs.xfs|mke2fs|mkswap|wipefs|blkdiscard|shred|fdisk|sfdisk|gdisk|sgdisk|resize2fs|e2fsck|lvremove|vgremove|pvremove|pvcreate|lvreduce|userdel|dropdb
      - docker|podman volume rm
      - zfs|zpool destroy
    when: actor == "person" && join(words, " ") == sub
    category: readOnly
    class: unproven
    reason: names nothing to work on, so it only prints an error
    match: [mkfs.ext4, userdel, docker volume rm]
    skip: [mkfs.ext4 /dev/sdb, podman volume rm --all, ls | xargs shred]
  - id: usage.no-resource
    programs: [kubectl|k|kubecolor|oc delete]
    when: actor == "person" && (len(words) == 1 || len(words) == 2 && arg(0) matches `^[a-z]+$`)
    category: readOnly
    class: unproven
    reason: names nothing to delete, so it only prints an error
    match: [kubectl delete, kubectl delete pods]
    skip: [kubectl delete pods --all, kubectl delete ns/shop]
