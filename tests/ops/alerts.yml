# For `promtool test rules`: every alert fires for a sick server, and none for a well one.
rule_files: [../../deploy/prometheus/rules.yml]
evaluation_interval: 30s
tests:
  - interval: 30s
    input_series:
      - {series: 'up{job="tallyho",instance="well"}', values: 1x40}
      - {series: 'tallyho_players{instance="well"}', values: 20x40}
      - {series: 'tallyho_tick_rate_hertz{instance="well"}', values: 64x40}
      - {series: 'tallyho_tick_duration_seconds_count{instance="well"}', values: 0+1920x40}
      - {series: 'tallyho_tick_duration_seconds_bucket{instance="well",le="0.002"}', values: 0+1920x40}
      - {series: 'tallyho_tick_duration_seconds_bucket{instance="well",le="+Inf"}', values: 0+1920x40}
      - {series: 'tallyho_tick_overruns_total{instance="well"}', values: 0+1x40}
      - {series: 'tallyho_inputs_total{instance="well"}', values: 0+38400x40}
      - {series: 'tallyho_missing_inputs_total{instance="well"}', values: 0+100x40}
      - {series: 'tallyho_rejected_packets_total{instance="well",reason="junk"}', values: 0+30x40}
      - {series: 'tallyho_store_up{instance="well"}', values: 1x40}
      - {series: 'tallyho_store_lag_seconds{instance="well"}', values: 1x40}
      - {series: 'tallyho_store_dropped_credits_total{instance="well"}', values: 0x40}
      - {series: 'tallyho_results_waiting{instance="well"}', values: 0x30 1 0x9}

      - {series: 'up{job="tallyho",instance="sick"}', values: 0x40}
      - {series: 'tallyho_players{instance="sick"}', values: 20x40}
      - {series: 'tallyho_tick_rate_hertz{instance="sick"}', values: 64x40}
      - {series: 'tallyho_tick_duration_seconds_count{instance="sick"}', values: 500x40}
      - {series: 'tallyho_tick_duration_seconds_bucket{instance="sick",le="0.02"}', values: 0+1920x40}
      - {series: 'tallyho_tick_duration_seconds_bucket{instance="sick",le="+Inf"}', values: 0+1920x40}
      - {series: 'tallyho_tick_overruns_total{instance="sick"}', values: 0+100x40}
      - {series: 'tallyho_inputs_total{instance="sick"}', values: 0+30000x40}
      - {series: 'tallyho_missing_inputs_total{instance="sick"}', values: 0+8400x40}
      - {series: 'tallyho_rejected_packets_total{instance="sick",reason="junk"}', values: 0+90000x40}
      - {series: 'tallyho_store_up{instance="sick"}', values: 0x40}
      - {series: 'tallyho_store_lag_seconds{instance="sick"}', values: 0+30x40}
      - {series: 'tallyho_store_dropped_credits_total{instance="sick"}', values: 0+1x40}
      - {series: 'tallyho_results_waiting{instance="sick"}', values: 3x40}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{instance="sick"}', value: 9}]
