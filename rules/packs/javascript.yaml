# What the scripts of a package.json commonly call. These programs expand quoted globs themselves, so a word that
# holds one is handed to the shell's rm, with all but the glob quoted. Of what ** matches, only the top level is judged.
title: Helpers of package.json scripts
syntax:
  - {programs: [premove], values: [--cwd], chdir: [--cwd]}
  - {programs: [shx|cross-env|cross-env-shell], optionsEnd: 1}
  - {programs: [env-cmd], values: [-f, --file, -e, --environments, -r, --rc-file], optionsEnd: 1}
  - programs: [concurrently|conc]
    values: [-n, --names, -c, --prefix-colors, -p, --prefix, -m, --max-processes, -s, --success, -l, --prefix-length, -t,
             --timestamp-format, --restart-tries, --restart-after, --hide, --name-separator, --kill-signal]
  - programs: [nyc|c8]
    values: [-r, --reporter, -x, --exclude, -n, --include, -e, --extension, -i, --require, -o, --report-dir, --reports-dir, -t,
             --temp-dir, --temp-directory, --lines, --branches, --functions, --statements, --nycrc-path, --config, --src]
    optionsEnd: 1
  - {programs: [nodemon], values: [-x, --exec, -w, --watch, -e, --ext, -i, --ignore, -d, --delay, --config, --signal]}
rules:
  - id: javascript.remove
    programs: [premove]
    category: delete
    class: routine
    reason: deletes files and folders
    acts: {deleteTree: args}
    match: [premove dist]
  - id: javascript.remove-glob
    also: true
    programs: [rimraf|del-cli, shx rm]
    when: '!flag("--dry-run", "--no-glob", "-G") && any(args, # contains "*" && !(# startsWith "!"))'
    reason: deletes what a glob matches
    acts:
      script: >-
        "rm -rf -- " + join(map(filter(args, # contains "*" && !(# startsWith "!")),
        "'" + replace(replace(replace(replace(#, "**/", ""), "**", "*"), "'", "'\\''"), "*", "'*'") + "'"), " ")
    match: ["rimraf 'dist/*'", "shx rm -rf 'lib/*.js'"]
    skip: [rimraf dist]
  # del is also a command of cmd, whose syntax takes an absolute path for an option.
  - id: javascript.del
    also: true
    programs: [del]
    when: 'any(words, # matches "^/[^:]{3,}$")'
    reason: deletes files and folders
    acts: {deleteTree: 'filter(words, # matches "^/[^:]{3,}$" && exists(#))'}
    match: [del --force /tmp/out]
    skip: [del /q a.txt]
  - id: javascript.wrapper
    programs: [cross-env|env-cmd]
    class: routine
    reason: runs another command
    acts: {command: args}
    match: [cross-env NODE_ENV=test jest, env-cmd -f .env.test jest]
  - id: javascript.shx
    programs: [shx]
    class: routine
    reason: runs another command
    acts: {command: 'filter(words, # not in ["--silent", "--verbose", "--negate"])'}
    match: [shx rm -rf dist, shx --silent mkdir -p out]
  - id: javascript.shell
    programs: [cross-env-shell]
    class: routine
    reason: runs shell text
    acts: {script: 'join(args, " ")'}
    match: ['cross-env-shell A=1 "echo a && echo b"']
  - id: javascript.concurrently
    programs: [concurrently|conc]
    class: routine
    reason: runs several commands at once
    acts:
      script: >-
        join(map(args, "(" + (# matches "^(npm|pnpm|yarn|bun):" ?
        (# contains "*" ? "run-p '" + split(#, ":", 2)[1] + "'" : replace(#, ":", " run ", 1)) : #) + "\n)"), "\n")
    match: ['concurrently -n a,b "tsc -w" npm:test']
  - id: javascript.coverage
    programs: [nyc|c8]
    when: len(args) > 0 && arg(0) not in ["report", "check-coverage", "instrument", "merge"]
    class: routine
    reason: measures the coverage of another command
    acts: {command: args}
    match: [nyc --reporter lcov mocha, c8 node --test]
    skip: [nyc report]
  - id: javascript.nodemon
    programs: [nodemon]
    when: flag("-x", "--exec")
    class: routine
    reason: runs a command whenever files change
    acts: {script: 'join(concat([value("-x", "--exec")], args), " ")'}
    match: [nodemon --exec "go test ./..."]
    skip: [nodemon app.js]
