name: cache
description: Stands in for actions/cache, and keeps its entries in the folder that CACHES names.
inputs:
  path: {description: One folder., required: true}
  key: {description: Its key., required: true}
outputs:
  cache-hit: {description: Whether the key was found.}
runs:
  using: node20
  main: restore.js
  post: save.js
  post-if: success()
