groups:
  - name: tallyho
    rules:
      - alert: TallyhoDown
        expr: up{job="tallyho"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: TallyhoTickStalled
        expr: rate(tallyho_tick_duration_seconds_count[1m]) == 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} answers, but its game has stopped."

      - alert: TallyhoTicksOverrun
        expr: rate(tallyho_tick_overruns_total[5m]) / tallyho_tick_rate_hertz > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of the ticks on {{ $labels.instance }} overrun."
          description: Give it more CPU or fewer players. The time by phase says what is slow.

      - alert: TallyhoTickNearLimit
        expr: >
          histogram_quantile(0.99, rate(tallyho_tick_duration_seconds_bucket[5m]))
          * tallyho_tick_rate_hertz > 0.75
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The slowest ticks on {{ $labels.instance }} use over 75% of their time."

      - alert: TallyhoInputsMissing
        # One player on a bad link is not the server's fault.
        expr: >
          rate(tallyho_missing_inputs_total[5m])
          / (rate(tallyho_inputs_total[5m]) + rate(tallyho_missing_inputs_total[5m])) > 0.05
          and tallyho_players >= 8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 5% of inputs never reach {{ $labels.instance }}."
          description: Check the host's network, and the sysctl net.core.rmem_max.

      - alert: TallyhoPacketFlood
        expr: sum without (reason) (rate(tallyho_rejected_packets_total[1m])) > 1000
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is dropping over 1000 bad packets a second."

      - alert: TallyhoStoreBehind
        expr: tallyho_store_lag_seconds > 30 or tallyho_store_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot save profiles."
          description: Play goes on, and XP waits in the server's spool.

      - alert: TallyhoCreditsDropped
        expr: increase(tallyho_store_dropped_credits_total[10m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has run out of room for unsaved XP, and is losing it."

      - alert: TallyhoResultsWaiting
        expr: min_over_time(tallyho_results_waiting[10m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The backend is not taking the results of {{ $labels.instance }}."
          description: They wait in the server's spool, and the log has the cause.
