# shellcheck shell=sh
# Starts Sluice's jar, for both the checkout's launcher and the installed one.

fail() {
  echo "sluice: $1" >&2
  exit 1
}

# launch JAR CACHE ARGUMENT...: replaces the shell with Java. CACHE is the folder for class archives, or empty for none.
launch() {
  jar=$1 cache=$2
  shift 2
  java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") || fail "Java 17 or later is needed, in JAVA_HOME or on the PATH."
  # Java reads a colon as the end of one path in a list.
  case $jar in *:*) fail "Java can't run from a path with a colon: $jar" ;; esac
  case $cache in *:*) cache= ;; esac

  # The JVM reports an archive that doesn't fit on standard output, where results go.
  flags="-XX:+UseSerialGC -Xshare:auto -Xlog:disable -XX:-UsePerfData"
  # Mapped at its own address, the archive needs no patching, so processes share most of its pages.
  flags="$flags -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0"
  # Java 17 generates a class for a method that reflection has called 15 times, which seldom pays.
  flags="$flags -Dsun.reflect.inflationThreshold=1000"
  case ${1:-} in
    # Only the model checker repays the optimising compiler, and a first heap that is sized to the machine.
    check) ;;
    # What runs for days starts with a small heap, and hands freed memory back. Java before 17.0.9 lacks that flag,
    # and the first releases that have it call it experimental.
    run | worker)
      flags="$flags -XX:TieredStopAtLevel=1 -Xms16m"
      flags="$flags -XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockExperimentalVMOptions -XX:TrimNativeHeapInterval=10000"
      ;;
    *) flags="$flags -XX:TieredStopAtLevel=1 -Xms48m" ;;
  esac

  # In cron's locale, Java would lose every character of an argument or path that isn't ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
    C | POSIX) if [ -n "${LC_ALL:-}" ]; then export LC_ALL=C.UTF-8; else export LC_CTYPE=C.UTF-8; fi ;;
  esac

  # An archive of parsed classes halves the start-up time. It fits one jar and one Java. Their change times tell, since
  # unpacking a release sets the modification time, which is all that Java checks beside the size.
  archive=
  if [ -n "$cache" ]; then
    # shellcheck disable=SC2012
    stamp=$(LC_ALL=C TZ=UTC0 ls -cilLn "$java" "$jar" | cksum)
    archive=$cache/classes-${stamp%% *}.jsa
  fi
  if [ ! -s "$archive" ]; then
    require_java_17
    if [ -n "$archive" ] && claim_archive; then make_archive || true; fi
    [ -s "$archive" ] || archive=
  fi

  # The caller's flags are split into words, but are no file patterns.
  set -f
  # shellcheck disable=SC2086
  set -- ${SLUICE_JAVA_OPTS:-} -jar "$jar" "$@"
  if [ -n "$archive" ]; then
    set -- "-XX:SharedArchiveFile=$archive" "$@"
    # Otherwise SQLite's driver searches the temporary folder, and unpacks its library there, which a kill leaves behind.
    [ ! -d "$archive.native" ] || set -- "-Dorg.sqlite.lib.path=$archive.native" "-Dorg.sqlite.tmpdir=$archive.native" "$@"
  fi
  # shellcheck disable=SC2086
  exec "$java" $flags "$@"
}

require_java_17() {
  case $("$java" -version 2>&1 </dev/null) in
    *'version "1.'* | *'version "9'[\".]* | *'version "1'[0-6][\".]*)
      fail "$java is too old. Java 17 or later is needed, in JAVA_HOME or on the PATH."
      ;;
  esac
}

# An empty archive says that one is being made, or couldn't be. Other commands then start without, and try again after a day.
claim_archive() {
  find "$archive" -size 0 -mtime +0 -exec rm -f {} +
  (set -C && : >"$archive")
} 2>/dev/null

# Flyway is left out, since it runs once and would stay resident. The archive gets its name only when it is whole.
make_archive() {
  [ ! -t 2 ] || echo "sluice: preparing a quicker start; this takes some seconds, once." >&2
  scratch=$archive.new
  trap 'rm -rf "$archive" "$archive".*; exit 1' HUP INT TERM
  # Java archives nothing from a path that a URL must escape, such as one with a space. So it is given a copy, which then
  # becomes a link: the archive fits if that leads to the jar that runs.
  copy=$archive.jar
  # shellcheck disable=SC2086
  {
    rm -rf "$archive".* && mkdir "$scratch" && cp -p "$jar" "$copy" &&
      "$java" $flags -XX:DumpLoadedClassList="$scratch/loaded" -cp "$jar" dev.sluice.runner.internal.cli.Training "$archive.native" &&
      grep -v flywaydb "$scratch/loaded" >"$scratch/classes" &&
      "$java" -Xshare:dump -XX:TieredStopAtLevel=1 -XX:SharedClassListFile="$scratch/classes" \
        -XX:SharedArchiveFile="$scratch/classes.jsa" -cp "$copy" &&
      ln -sf "$jar" "$copy" && sync "$scratch/classes.jsa" && mv -f "$scratch/classes.jsa" "$archive"
    [ -s "$archive" ] || rm -rf "$archive".*
    rm -rf "$scratch"
    # The three newest are kept, so that two installations or Javas don't undo each other's.
    # shellcheck disable=SC2012
    (cd "$cache" && ls -dt classes-*.jsa | tail -n +4 | while read -r old; do rm -rf "$old" "$old".*; done)
  } </dev/null >/dev/null 2>&1
  trap - HUP INT TERM
}
