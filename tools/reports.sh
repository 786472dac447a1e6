# shellcheck shell=bash
# When $SCOPE_REPORTS names a folder, test runners leave their reports in it for tools/check-skips.

# new_report MODE SUFFIX: prints the path for one more report on the build $SCOPE_BUILD, or nothing.
new_report() {
    [ -n "${SCOPE_REPORTS:-}" ] || return 0
    local folder=$SCOPE_REPORTS/${SCOPE_BUILD:-system}
    mkdir -p "$folder"
    mktemp "$folder/$1.XXXXXX.$2"
}

# keep_log MODE: a filter that also saves its input as a report.
keep_log() {
    local report
    report=$(new_report "$1" log)
    tee ${report:+"$report"}
}

# run_ctest ARGUMENT...
run_ctest() {
    local report
    report=$(new_report ctest xml)
    # cmocka names what it skipped in its output, so the report must hold all of that.
    ctest --parallel "$(getconf _NPROCESSORS_ONLN)" \
        ${report:+--output-junit "$report" --test-output-size-passed 1000000} "$@"
}
