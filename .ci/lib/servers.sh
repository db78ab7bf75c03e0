# Throw-away database servers on loopback, for the scripts that source this file. Each start_ function installs its
# server if need be, and has it stopped and its files removed when the script exits.

# Has daylight saving time, and changes its clocks on other days than the tests' JVM in Berlin.
server_zone=America/New_York

cleanups=()
trap 'for cleanup in "${cleanups[@]}"; do "$cleanup" || true; done' EXIT

apt_install() {
  local as_root=()
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

new_password() { od -An -N16 -tx1 /dev/urandom | tr -d ' \n'; }

# on_free_port START LOG: calls START with $port set. A port that is taken fails the start, so it tries others.
on_free_port() {
  for _ in 1 2 3 4 5; do
    port=$((20000 + RANDOM % 10000))
    "$1" && return
  done
  cat "$2" >&2
  return 1
}

# Makes start_postgres take the newest version that conda-forge has, in place of Debian's. It needs micromamba.
use_newest_postgres() {
  newest_postgres=$(mktemp -d)
  cleanups+=(remove_newest_postgres)
  chmod 755 "$newest_postgres" # The server may run as another user.
  micromamba create -q -y -p "$newest_postgres/env" --override-channels -c conda-forge postgresql
  postgres_bin=$newest_postgres/env/bin
}

remove_newest_postgres() { rm -rf "$newest_postgres"; }

# start_postgres [SETTING=VALUE]...: sets $postgres_url. For example, start_postgres wal_level=logical.
start_postgres() {
  # Debian's package also makes the user postgres.
  find_initdb >/dev/null || apt_install postgresql
  postgres_bin=${postgres_bin:-$(dirname "$(find_initdb)")}
  postgres_dir=$(mktemp -d)
  cleanups=(stop_postgres "${cleanups[@]}")
  [ "$(id -u)" -ne 0 ] || chown postgres "$postgres_dir"

  local password port
  password=$(new_password)
  echo "$password" >"$postgres_dir/password"
  pg initdb --username=colql --pwfile="$postgres_dir/password" --auth=scram-sha-256 --encoding=UTF8 --no-locale --no-sync
  printf '%s\n' "listen_addresses='127.0.0.1'" "unix_socket_directories=''" fsync=off "timezone='$server_zone'" "$@" \
    >>"$postgres_dir/data/postgresql.conf"
  on_free_port launch_postgres "$postgres_dir/log"
  postgres_url="jdbc:postgresql://127.0.0.1:$port/postgres?user=colql&password=$password"
}

find_initdb() { compgen -G '/usr/lib/postgresql/*/bin/initdb' | sort -V | tail -n 1 | grep .; }

pg() {
  local as_owner=()
  [ "$(id -u)" -ne 0 ] || as_owner=(runuser -u postgres --) # PostgreSQL refuses to run as root.
  (cd "$postgres_dir" && "${as_owner[@]}" "$postgres_bin/$1" -D "$postgres_dir/data" "${@:2}" >/dev/null)
}

launch_postgres() { pg pg_ctl -w -l "$postgres_dir/log" -o "-p $port" start; }

stop_postgres() {
  pg pg_ctl -m immediate stop 2>/dev/null || true
  rm -rf "$postgres_dir"
}

# start_mariadb: sets $mysql_url, which has the scheme of MySQL's driver.
start_mariadb() {
  [ -x /usr/sbin/mariadbd ] && command -v mariadb >/dev/null || apt_install mariadb-server-core mariadb-client-core
  [ -e "/usr/share/zoneinfo/$server_zone" ] || apt_install tzdata
  mariadb_dir=$(mktemp -d)
  mariadb_options=(--no-defaults "--datadir=$mariadb_dir/data" "--user=$(id -un)" --innodb-log-file-size=8M)
  cleanups+=(stop_mariadb)

  local password port
  password=$(new_password)
  if ! mariadb-install-db "${mariadb_options[@]}" --skip-test-db --skip-name-resolve >"$mariadb_dir/log" 2>&1; then
    cat "$mariadb_dir/log" >&2
    return 1
  fi
  on_free_port launch_mariadb "$mariadb_dir/log"
  mariadb_sql "create database colql character set utf8mb4;
    create user colql@'127.0.0.1' identified by '$password';
    grant all on *.* to colql@'127.0.0.1'"
  mysql_url="jdbc:mysql://127.0.0.1:$port/colql?user=colql&password=$password"
}

mariadb_sql() { mariadb --no-defaults "--socket=$mariadb_dir/socket" "--user=$(id -un)" <<<"$1"; }

launch_mariadb() {
  TZ=$server_zone /usr/sbin/mariadbd "${mariadb_options[@]}" --bind-address=127.0.0.1 "--port=$port" \
    "--socket=$mariadb_dir/socket" --skip-name-resolve --innodb-flush-log-at-trx-commit=0 >"$mariadb_dir/log" 2>&1 &
  mariadb_pid=$!
  local deadline=$((SECONDS + 60))
  while kill -0 "$mariadb_pid" 2>/dev/null && [ "$SECONDS" -lt "$deadline" ]; do
    mariadb_sql 'do 1' 2>/dev/null && return
    sleep 0.2
  done
  kill_mariadb
  return 1
}

kill_mariadb() {
  [ -z "${mariadb_pid:-}" ] || { kill -KILL "$mariadb_pid" && wait "$mariadb_pid"; } 2>/dev/null || true
  mariadb_pid=
}

stop_mariadb() {
  kill_mariadb
  rm -rf "$mariadb_dir"
}
