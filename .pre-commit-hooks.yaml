# A change in one file moves findings in others, so the hook analyses `args` whole and takes no file names.
- id: shapelint
  name: shapelint
  description: Finds where differing object shapes will slow a JavaScript or TypeScript program.
  # Not `node`: pre-commit installs such a hook with flags that npm 12 refuses.
  language: script
  entry: scripts/run
  args: [.]
  files: \.([cm]?[jt]s|[jt]sx|vue|svelte)$
  pass_filenames: false
  require_serial: true
