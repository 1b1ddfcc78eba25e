// Joins a server, runs in a circle until it has gone 5 metres, seen another player and heard its own
// greeting, and leaves. In Unity, Frame is a MonoBehaviour's Update.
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

    // Returns whether the walk is over.
    bool Frame(Client client, double now)
    {
        controls.Yaw += 0.3f;
        if (client.Update(now, controls) == State.Ended) throw new Exception(client.GetStatus().EndText);
        if (!client.GetPlayer(out Player me)) return false;

        for (int i = 0; client.GetEvent(i, out MatchEvent e); ++i)
        {
            if (e.Type == MatchEventType.Spawned || e.Type == MatchEventType.Teleported)
            {
                controls.Yaw = e.Yaw;
                start = e.Position;
                client.Say("¡Hola!");
            }
            if (e.Type == MatchEventType.Chat && e.Actor == me.Id) heard = e.Text == "¡Hola!";
        }

        int others = 0;
        for (int i = 0; client.GetEntity(i, out Entity entity); ++i)
        {
            if (entity.Kind == Kind.Player) ++others;
        }
        float x = me.Position.X - start.X, z = me.Position.Z - start.Z;
        if (!heard || others == 0 || x * x + z * z < 5 * 5) return false;
        Console.WriteLine($"walked to {me.Position.X:F1} {me.Position.Y:F1} {me.Position.Z:F1}, and saw {others} other players");
        return true;
    }

    static void Main(string[] args)
    {
        var options = new Options { Address = args.Length > 0 ? args[0] : "127.0.0.1", Name = "walker", Class = PlayerClass.Medic };
        using (var client = new Client(options))
        {
            var walk = new Walk();
            var clock = Stopwatch.StartNew();
            while (!walk.Frame(client, clock.Elapsed.TotalSeconds)) Thread.Sleep(10);

            Stats stats = client.GetStats();
            Console.WriteLine($"{client.GetStatus().LevelName} at {stats.TickRate} Hz, {stats.Mispredictions} mispredictions");
            for (int i = 0; client.GetStanding(i, out Standing line); ++i)
            {
                Console.WriteLine($"{line.Name}: {line.Class}, {line.Team}, {line.Score} points");
            }
        }
    }
}
