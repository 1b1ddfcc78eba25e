// For a Camera3D in Godot 4: joins a server, shows its level, and plays with the mouse, WASD and space.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Godot;
using Tallyho;

public partial class TallyhoPlayer : Camera3D
{
    [Export] public string Address = "127.0.0.1";

    Client client;
    Controls controls;
    MatchEvent[] events;
    MeshInstance3D shownLevel;
    Mover[] movers;
    readonly List<MeshInstance3D> shownMovers = new List<MeshInstance3D>();
    string shownHash;

    // .NET does not look in the project's folder, nor beside an exported game.
    static TallyhoPlayer()
    {
        string folder = OS.HasFeature("editor") ? ProjectSettings.GlobalizePath("res://")
                                                : System.IO.Path.GetDirectoryName(OS.GetExecutablePath());
        string path = System.IO.Path.Combine(folder, OS.GetName() == "Windows" ? "tallyho.dll" : "libtallyho.so");
        NativeLibrary.SetDllImportResolver(typeof(Client).Assembly,
            (name, assembly, places) => name == "tallyho" ? NativeLibrary.Load(path) : IntPtr.Zero);
    }

    public override void _Ready()
    {
        Input.MouseMode = Input.MouseModeEnum.Captured;
        shownLevel = new MeshInstance3D { TopLevel = true };
        AddChild(shownLevel);
        client = new Client(new Options
        {
            Address = Address, Name = "godot", Space = WorldSpace.YUpRightHanded,
            IdentityFile = ProjectSettings.GlobalizePath("user://identity.key"),
            CacheFolder = ProjectSettings.GlobalizePath("user://levels")
        });
    }

    public override void _ExitTree() => client?.Dispose();

    public override void _Input(InputEvent input)
    {
        if (!(input is InputEventMouseMotion motion)) return;
        controls.Yaw -= 0.1f * motion.Relative.X;
        controls.Pitch = Mathf.Clamp(controls.Pitch - 0.1f * motion.Relative.Y, -89, 89);
    }

    public override void _Process(double delta)
    {
        controls.Forward = Held(Key.W) - Held(Key.S);
        controls.Right = Held(Key.D) - Held(Key.A);
        controls.Buttons = (Input.IsPhysicalKeyPressed(Key.Space) ? Buttons.Jump : Buttons.None) |
                           (Input.IsMouseButtonPressed(MouseButton.Left) ? Buttons.Fire : Buttons.None);
        if (client.Update(Time.GetTicksUsec() / 1e6, controls) == State.Ended)
        {
            GD.PushError(client.GetStatus().EndText);
            SetProcess(false);
        }
        for (int i = 0, count = client.GetEvents(ref events); i < count; ++i)
        {
            MatchEventType type = events[i].Type;
            if (type == MatchEventType.Spawned) ShowLevel();
            if (type == MatchEventType.Spawned || type == MatchEventType.Teleported) controls.Yaw = events[i].Yaw;
        }
        if (!client.GetPlayer(out Player me)) return;
        for (int i = 0, count = client.GetMovers(ref movers); i < count; ++i)
            shownMovers[i].Position = ToVector(movers[i].Offset);
        Position = ToVector(me.Eye);
        RotationDegrees = new Vector3(controls.Pitch, controls.Yaw, 0);
    }

    void ShowLevel()
    {
        if (!client.GetLevel(out Level level) || level.Hash == shownHash) return;
        shownHash = level.Hash;
        Triangle[] triangles = null;
        shownLevel.Mesh = ToMesh(client.GetTriangles(ref triangles), triangles);
        foreach (MeshInstance3D shown in shownMovers) shown.QueueFree();
        shownMovers.Clear();
        for (int i = 0, count = client.GetMovers(ref movers); i < count; ++i)
        {
            Mesh mesh = ToMesh(client.GetMoverTriangles(i, ref triangles), triangles);
            shownMovers.Add(new MeshInstance3D { TopLevel = true, Mesh = mesh });
            AddChild(shownMovers[i]);
        }
    }

    static Mesh ToMesh(int count, Triangle[] triangles)
    {
        var builder = new SurfaceTool();
        builder.Begin(Mesh.PrimitiveType.Triangles);
        for (int i = 0; i < count; ++i)
        {
            builder.SetNormal(ToVector(triangles[i].Normal));
            // Godot's front faces wind the other way.
            builder.AddVertex(ToVector(triangles[i].A));
            builder.AddVertex(ToVector(triangles[i].C));
            builder.AddVertex(ToVector(triangles[i].B));
        }
        return builder.Commit();
    }

    static float Held(Key key) => Input.IsPhysicalKeyPressed(key) ? 1 : 0;

    static Vector3 ToVector(Vec3 v) => new Vector3(v.X, v.Y, v.Z);
}
