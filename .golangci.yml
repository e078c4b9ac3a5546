version: "2"

run:
  allow-parallel-runners: true
  build-tags: [agents, cross]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - copyloopvar
    - durationcheck
    - errorlint
    - nolintlint
    - reassign
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      checks: [all, "-QF*"] # the quick fixes are an editor's offers, not faults
  exclusions:
    presets:
      - std-error-handling # Close, Flush, Remove and printing

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
