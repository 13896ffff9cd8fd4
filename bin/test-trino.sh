# Sourced after bin/test-servers.sh. Starts a throw-away Trino on loopback ports.
#
# It is the one in TRINO_HOME, or else conda-forge's (750 MB), which micromamba keeps in the user's cache.

find_trino() {
  [[ -z ${TRINO_HOME:-} ]] || return 0
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/fedjdbc/trino-434
  TRINO_HOME=$prefix/opt/trino-server
  [[ ! -d $TRINO_HOME ]] || return 0
  command -v micromamba >/dev/null || {
    echo "bin/test: found no Trino. Install micromamba, or set TRINO_HOME or FED_TEST_TRINO_URL." >&2
    exit 1
  }
  echo "bin/test: installing Trino in $prefix" >&2
  # By its address, the package comes without its own JDK, which ARM lacks.
  micromamba create -q -y -p "$prefix" \
    "$(micromamba search -c conda-forge trino-server=434 | awk '$1 == "URL" { print $2 }')" >/dev/null
}

# Arguments after the node's name and port are settings.
start_trino_node() {
  local node=$servers/trino-$1 port=$2
  mkdir "$node"
  printf '%s\n' node.environment=test "node.id=$1" node.bind-ip=127.0.0.1 node.internal-address=127.0.0.1 \
    "http-server.http.port=$port" http-server.log.enabled=false "discovery.uri=http://127.0.0.1:$trino_port" \
    catalog.management=dynamic "plugin.dir=$servers/trino-plugins" "${@:3}" >"$node/config.properties"
  env -C "$node" "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Xmx4g -XX:+UseG1GC -XX:+ExitOnOutOfMemoryError -Djdk.attach.allowAttachSelf=true \
    -Dfile.encoding=UTF-8 -Dconfig=config.properties -cp "$TRINO_HOME/lib/*" io.trino.server.TrinoServer &>"$node/log" &
  trino_pids+=($!)
  await "$node/log" 'SERVER STARTED'
}

# Arguments are settings of the coordinator.
start_trino() {
  find_trino
  mkdir "$servers/trino-plugins"
  ln -s "$TRINO_HOME"/plugin/{postgresql,mariadb,mysql,memory,hive} "$servers/trino-plugins"
  trino_port=$(free_port)
  start_trino_node coordinator "$trino_port" coordinator=true catalog.store=memory "$@"
  export FED_TEST_TRINO_URL="jdbc:trino://127.0.0.1:$trino_port?user=fed"
}

# A coordinator that runs no task, and one worker, which a test kills.
start_trino_cluster() {
  start_trino node-scheduler.include-coordinator=false query.remote-task.max-error-duration=10s
  start_trino_node worker "$(free_port)" coordinator=false
  export FED_TEST_TRINO_WORKER=${trino_pids[-1]}
}
