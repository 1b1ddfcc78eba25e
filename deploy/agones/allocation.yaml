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
      lists:
        players: { minAvailable: 1 }
  # What a new match is played with. One that is under way ignores it.
  metadata:
    annotations:
      tallyho/map: farm
      tallyho/mode: farm
