# Reads layers.txt, then the lines of `grep -Hn '#include "'`, and prints each include that the
# table does not allow. Exits with 1 if there is any.

function layer_of(path) {
  while (!(path in layers)) if (!sub(/\/[^\/]*$/, "", path)) return ""
  return path
}

function fail(message) {
  print message
  failed = 1
}

FNR == NR {
  if (/^#/ || NF == 0) next
  layer = substr($1, 1, length($1) - 1)
  for (i = 2; i <= NF; i++) {
    if (!($i in layers)) fail(FILENAME ":" FNR ": " $i " is used before it is named")
    for (below in layers) if (($i, below) in allowed) allowed[layer, below]
  }
  layers[layer]
  allowed[layer, layer]
  next
}

{
  split($0, place, ":")
  split($0, quoted, "\"")
  from = layer_of(place[1])
  to = layer_of(quoted[2])
  if (from == "") {
    fail(place[1] ": its folder is not in .ci/layers.txt")
  } else if (quoted[2] ~ /^(tests|\.\.?)\// || (to != "" && !((from, to) in allowed))) {
    fail(place[1] ":" place[2] ": " from " may not include " quoted[2] "; see .ci/layers.txt")
  }
}

END { exit failed }
