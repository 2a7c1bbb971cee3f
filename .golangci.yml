version: "2"
linters:
  default: standard
  enable: [errorlint, exhaustive, misspell, nilerr, unconvert, unparam, wastedassign]
  settings:
    exhaustive:
      default-signifies-exhaustive: true
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
