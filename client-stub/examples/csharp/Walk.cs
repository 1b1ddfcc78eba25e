// Asks about a server, joins it, runs in a circle until it has gone 5 metres, seen another player and
// heard its own greeting, says what it knows, and leaves.
// In Unity, Frame is a MonoBehaviour's Update.
//
//   mcs Walk.cs Tallyho.cs && mono Walk.exe 127.0.0.1:27960
using System;
using System.Diagnostics;
using System.Threading;
using Tallyho;

class Walk
{
    Controls controls = new Controls { Forward = 1 };
    Vec3 start;
    bool heard;
    MatchEvent[] events;
    Entity[] entities;

    // Returns whether the walk is over.
    bool Frame(Client client, double now)
    {
        controls.Yaw += 0.3f;
        if (client.Update(now, controls) == State.Ended) throw new Exception(client.GetStatus().EndText);
        if (!client.GetPlayer(out Player me)) return false;

        for (int i = 0, count = client.GetEvents(ref events); i < count; ++i)
        {
            MatchEvent e = events[i];
            if (e.Type == MatchEventType.Spawned || e.Type == MatchEventType.Teleported)
            {
                controls.Yaw = e.Yaw;
                start = e.Position;
                client.Say("¡Hola!");
            }
            if (e.Type == MatchEventType.Chat && e.Actor == me.Id) heard = e.Text == "¡Hola!";
        }

        int others = 0;
        for (int i = 0, count = client.GetEntities(ref entities); i < count; ++i)
        {
            if (entities[i].Kind == Kind.Player) ++others;
        }
        float x = me.Position.X - start.X, z = me.Position.Z - start.Z;
        if (!heard || others == 0 || x * x + z * z < 5 * 5) return false;
        Console.WriteLine($"walked to {me.Position.X:F1} {me.Position.Y:F1} {me.Position.Z:F1}, and saw {others} other players");
        return true;
    }

    static void Ask(string address, Stopwatch clock)
    {
        using (var query = new ServerQuery(address))
        {
            ServerInfo info;
            while (query.Update(clock.Elapsed.TotalSeconds, out info) == QueryState.Waiting) Thread.Sleep(10);
            Console.WriteLine($"{info.Name} plays {info.LevelName} with {info.MaxPlayers} slots");
        }
    }

    static void Describe(Client client)
    {
        Surface[] surfaces = null;
        Triangle[] triangles = null;
        LevelVolume[] volumes = null;
        client.GetSurfaces(ref surfaces);
        client.GetVolumes(ref volumes);
        Console.WriteLine($"{client.GetTriangles(ref triangles)} triangles of {string.Join(", ", Array.ConvertAll(surfaces, s => s.Name))}");
        Console.WriteLine($"{Array.FindAll(volumes, v => v.Kind == VolumeKind.Coop).Length} coops");
        Mover[] movers = null;
        for (int i = 0, count = client.GetMovers(ref movers); i < count; ++i)
            Console.WriteLine($"a {movers[i].Kind} of {client.GetMoverTriangles(i, ref triangles)} triangles");
        int pond = Array.FindIndex(volumes, v => v.Kind == VolumeKind.Water);
        if (pond >= 0) Console.WriteLine($"water of {client.GetLiquidTriangles(pond, ref triangles)} triangles");

        client.GetPlayer(out Player me);
        Console.WriteLine($"the eye is in {client.GetLiquidAt(me.Eye)}");
        client.TraceAgainst(Stops.Sight, me.Eye, new Vec3(me.Eye.X, me.Eye.Y - 100, me.Eye.Z), out TraceResult down);
        if (down.Surface != Surface.None) Console.WriteLine($"above {surfaces[down.Surface].Name}");
        client.GetAbility(Ability.Jump, out AbilityState jump);
        client.GetSetting("combat.respawn_ms", out Setting respawn);
        Console.WriteLine($"{jump.Uses} jumps, up to {me.MaxHealth} health, {respawn.Number} ms to respawn");
    }

    static void Main(string[] args)
    {
        var options = new Options { Address = args.Length > 0 ? args[0] : "127.0.0.1", Name = "walker", Class = PlayerClass.Medic };
        var clock = Stopwatch.StartNew();
        Ask(options.Address, clock);
        using (var client = new Client(options))
        {
            var walk = new Walk();
            while (!walk.Frame(client, clock.Elapsed.TotalSeconds)) Thread.Sleep(10);

            Describe(client);
            Stats stats = client.GetStats();
            Console.WriteLine($"{client.GetStatus().LevelName} at {stats.TickRate} Hz, {stats.Mispredictions} mispredictions");
            for (int i = 0; client.GetStanding(i, out Standing line); ++i)
            {
                Console.WriteLine($"{line.Name}: {line.Class}, {line.Team}, {line.Score} points");
            }
        }
    }
}
