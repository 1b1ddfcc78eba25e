# What a matchmaker asks for: a match that has a free slot, or else a new one.
#   kubectl create -f deploy/agones/allocation.yaml -o jsonpath='{.status.address}:{.status.ports[0].port}'
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels: { agones.dev/fleet: tallyho }
      gameServerState: Allocated
      lists:
        players: { minAvailable: 1 }
    - matchLabels: { agones.dev/fleet: tallyho }
      gameServerState: Ready
