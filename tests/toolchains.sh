# shellcheck shell=bash
# Builds the Java and Go code. Source this file after deploy/packages.sh.

readonly GO_VERSION=1.26.8

maven() {
  command -v mvn >/dev/null || install_missing maven
  MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${MAVEN_OPTS-}" \
    mvn --batch-mode --quiet "$@" >&2
}

# Copies the libraries that the POM in the folder $1 names to build/jars/$1.
install_jars() {
  local target=$PWD/build/jars/$1
  cmp -s "$1/pom.xml" "$target/installed" && return
  rm -rf "$target"
  maven --file "$1/pom.xml" -DoutputDirectory="$target" dependency:copy-dependencies
  cp "$1/pom.xml" "$target/installed"
}

# Compiles the sources in the folder $2, or else $1, into build/jars/$1/classes, with the libraries
# that the POM in $1 names.
build_java_program() {
  local target=build/jars/$1
  install_jars "$1"
  # Serin's own change while their version stays.
  local jar
  for jar in client/java/*/target/serin-*.jar; do
    if [[ -e $target/${jar##*/} ]]; then cp "$jar" "$target"; fi
  done
  rm -rf "$target/classes"
  javac -encoding UTF-8 -parameters -proc:none -cp "$target/*" -d "$target/classes" "${2-$1}"/*.java
}

# Puts a Go on the PATH that is new enough. Debian's is not, but can download one as a module.
install_go() {
  command -v go >/dev/null || install_missing golang-go ca-certificates
  local have root=$PWD/build/tools/go
  have=$(go env GOVERSION)
  dpkg --compare-versions "${have#go}" ge "$GO_VERSION" && return
  if [[ ! -x $root/bin/go ]]; then
    local module
    module=$(cd / && go mod download -json \
      "golang.org/toolchain@v0.0.1-go$GO_VERSION.linux-$(go env GOARCH)" | jq -er .Dir)
    rm -rf "$root"
    mkdir -p "${root%/*}"
    cp -r --no-preserve=mode "$module" "$root"
    # A module holds neither executable bits nor nested go.mod files.
    find "$root" -name _go.mod -execdir cp _go.mod go.mod ';'
    chmod +x "$root"/pkg/tool/*/* "$root"/bin/*
  fi
  export PATH=$root/bin:$PATH
}

# Builds the module in the folder $1 as build/go/$2.
build_go_program() {
  install_go
  go build -C "$1" -o "$PWD/build/go/$2" .
}

build_third_party_clients() {
  local folder
  for folder in apollo-openapi apollo-spring spring-cloud; do
    build_java_program "tests/compat/$folder"
  done
  build_go_program tests/compat/agollo agollo
}

build_nacos_clients() {
  local folder=tests/compat/nacos
  build_java_program $folder/java2 $folder/java
  build_java_program $folder/java3 $folder/java
  build_java_program $folder/dubbo
  build_java_program $folder/spring
  build_go_program $folder/go nacos-driver
}

# Installs the Java SDK and the starter as a user would, and builds the programs that use the SDKs.
build_sdks() {
  maven --file client/java install -DskipTests
  build_java_program tests/sdk-drivers/java
  build_java_program tests/spring-apps/boot3 tests/spring-apps
  build_java_program tests/spring-apps/boot4 tests/spring-apps
  build_go_program tests/sdk-drivers/go sdk-driver

  # The tests build the examples offline, so download what that takes.
  local example
  for example in client/java/example client/java/spring-boot-example; do
    maven --file "$example" package
    rm -r "$example/target"
  done
  go mod tidy -C client/go/example -diff
}
