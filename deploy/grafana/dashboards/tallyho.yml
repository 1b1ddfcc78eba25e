apiVersion: 1
providers:
  - name: Tallyho
    type: file
    options:
      path: /etc/grafana/provisioning/dashboards
