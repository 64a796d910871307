packages:
  - apps/*
  - packages/*
  - tools

# Any script installs first when it must, so a fresh clone needs one command.
verifyDepsBeforeRun: install
shellEmulator: true
onlyBuiltDependencies:
  - better-sqlite3
  - esbuild
ignoredBuiltDependencies:
  - "@ast-grep/lang-python"
  - "@vscode/vsce-sign"
  - keytar
