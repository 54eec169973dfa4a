# Hooks for https://pre-commit.com. They run the `warplight` that is on the PATH.
# They take every text file, since a source may include a file of any name.
- id: warplight-check
  name: warplight check
  description: Find what will not build on another CUDA, OpenCL or OpenSHMEM version
  entry: warplight check
  language: system
  types: [text]
  require_serial: true
- id: warplight-fix
  name: warplight check --fix
  description: The same, and apply the drop-in renames
  entry: warplight check --fix
  language: system
  types: [text]
  require_serial: true
