#!/usr/bin/env bash
# Installs the built driver into a throw-away repository, and runs a project outside the checkout against it.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
maven=(./mvnw --batch-mode --quiet -Dmaven.repo.local="$work/repository" -Dmaven.repo.local.tail="$HOME/.m2/repository")

"${maven[@]}" -Dquick -Dmaven.test.skip -Dmaven.main.skip -pl driver -am install
cp -r driver/src/it/consumer "$work"
"${maven[@]}" -f "$work/consumer" compile dependency:copy-dependencies

# Besides SLF4J and Caffeine, the driver brings only Caffeine's annotations.
brought=$(ls "$work/consumer/target/dependency" | sed -E 's/-[0-9].*//' | grep -vE '^(fed-.*|duckdb_jdbc|h2|jsqlparser|jspecify|error_prone_annotations)$' | xargs)
[[ $brought == 'caffeine slf4j-api' ]] || { echo "The driver brings: $brought" >&2; exit 1; }

# It prints its count of rows, whether JMX shows its statements, and whether it can see the driver's insides.
expect() {
  local printed
  printed=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" "${@:2}" Consumer)
  [[ $printed == "$1" ]] || { echo "The outside project printed '$printed', and not '$1'." >&2; exit 1; }
}
target=$work/consumer/target
expect '6 true open' -cp "$target/classes:$target/dependency/*"

mkdir "$target/modules"
mv "$target"/dependency/{fed-*,caffeine-*,slf4j-*} "$target/modules"
on_module_path=(-p "$target/modules" --add-modules org.fedjdbc -cp "$target/classes:$target/dependency/*")
expect '6 true closed' "${on_module_path[@]}"
mv "$target"/dependency/{duckdb_jdbc-*,h2-*} "$target/modules"
expect '6 true closed' "${on_module_path[@]}"
echo "An outside project runs a federated query, on the classpath and on the module path."
