# A change in one file moves findings in others, so the hook analyses `args` whole and takes no file names.
- id: shapelint
  name: shapelint
  description: Finds where differing object shapes will slow a JavaScript or TypeScript program.
  language: node
  entry: shapelint
  args: [.]
  files: \.([cm]?[jt]s|[jt]sx)$
  pass_filenames: false
  require_serial: true
