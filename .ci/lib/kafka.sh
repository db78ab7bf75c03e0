# A throw-away Kafka broker on loopback, from the engine's test class path. Source servers.sh first.

# start_kafka: sets $kafka_servers. The engine's tests must have been compiled.
start_kafka() {
  kafka_dir=$(mktemp -d)
  cleanups+=(stop_kafka)
  mvn -B -ntp -q -pl colql-engine org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath \
    "-Dmdep.outputFile=$kafka_dir/classpath"
  local port
  on_free_port launch_kafka "$kafka_dir/log"
  kafka_servers=127.0.0.1:$port
}

launch_kafka() {
  mkdir "$kafka_dir/$port" || return
  : >"$kafka_dir/log"
  # The broker runs until its input ends, so it cannot outlive a script that is killed.
  exec {kafka_input}> >(exec java -Xmx512m -XX:+UseSerialGC \
    -cp "colql-engine/target/test-classes:$(cat "$kafka_dir/classpath")" \
    io.colql.feed.kafka.BrokerMain "$kafka_dir/$port" "$port" $((port + 1)) >"$kafka_dir/log" 2>&1)
  kafka_pid=$!
  local deadline=$((SECONDS + 120))
  while kill -0 "$kafka_pid" 2>/dev/null && [ "$SECONDS" -lt "$deadline" ]; do
    grep -qx "127.0.0.1:$port" "$kafka_dir/log" && return
    sleep 0.2
  done
  kill_kafka
  return 1
}

kill_kafka() {
  [ -z "${kafka_pid:-}" ] || { kill -KILL "$kafka_pid" && wait "$kafka_pid"; } 2>/dev/null || true
  kafka_pid=
}

stop_kafka() {
  kill_kafka
  rm -rf "$kafka_dir"
}
