// libtallyho for C#. tallyho.h says what each function and field means; the names here follow it.
// It needs no unsafe code and no callbacks, and a frame that reads no text makes no garbage.
// SPDX-License-Identifier: MIT
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Tallyho
{
    public enum State { Playing, Waiting, Ended }
    public enum WorldSpace : uint { Native, YUpRightHanded, YUpLeftHanded }
    public enum JoinStage : uint { Connecting, Downloading, Entering, Playing, Reconnecting, Ended }
    public enum VolumeKind : uint { Coop, Vault, Pad, Teleporter, Water, Slime, Lava, Ladder }
    public enum Hazard { None, Volume, Fall, Slime, Lava, Crush }
    [Flags] public enum Stops : uint { Movement = 1, Shots = 2, Sight = 4 }

    /* From the schema: Team */
    public enum Team : uint
    {
        None = 0,
        Red = 1,
        Blue = 2,
        Spectator = 3,
    }
    /* End */

    /* From the schema: PlayerClass */
    public enum PlayerClass : uint
    {
        Soldier = 0,
        Medic = 1,
    }
    /* End */

    /* From the schema: EntityKind */
    public enum Kind : uint
    {
        Player = 0,
        Pack = 1,
        Grenade = 2,
        Chicken = 3,
        Fox = 4,
        Projectile = 5,
        Object = 6,
        HealthItem = 7,
        AmmoItem = 8,
        WeaponItem = 9,
    }
    /* End */

    /* From the schema: Phase */
    public enum Phase : uint
    {
        WarmUp = 0,
        Play = 1,
        Scoreboard = 2,
    }
    /* End */

    /* From the schema: Ability */
    public enum Ability
    {
        Vault = 1,
        WallJump = 2,
        Jump = 3,
        Fly = 4,
        Rifle = 5,
        Grenade = 6,
        Pack = 7,
        Revive = 8,
    }
    /* End */

    /* From the schema: Button */
    [Flags]
    public enum Buttons : uint
    {
        None = 0,
        Jump = 1,
        Crouch = 2,
        Fly = 4,
        Fire = 8,
        Special = 16,
        Revive = 32,
        Use = 64,
        Reload = 128,
        NextWeapon = 256,
        Action1 = 512,
        Action2 = 1024,
        Action3 = 2048,
        Action4 = 4096,
    }
    /* End */

    /* From the schema: PoseFlags */
    [Flags]
    public enum PoseFlags : uint
    {
        None = 0,
        OnGround = 1,
        Crouched = 2,
        Flying = 4,
        Vaulting = 8,
        Firing = 16,
        Down = 32,
        Spectating = 64,
    }
    /* End */

    /* From the schema: Duck */
    public enum Duck : uint
    {
        Ducked = 0,
        Ducking = 1,
        DuckJump = 2,
        Standing = 3,
        DuckJumpLand = 4,
        DuckJumpFinish = 5,
    }
    /* End */

    /* From the schema: Medium */
    public enum Medium : uint
    {
        Air = 0,
        Water = 1,
        Slime = 2,
        Lava = 3,
        Ladder = 4,
    }
    /* End */

    /* From the schema: ActuatorKind */
    public enum MoverKind : uint
    {
        Door = 0,
        Lift = 1,
        Button = 2,
        Train = 3,
        Bobbing = 4,
        Trigger = 5,
    }
    /* End */

    /* From the schema: Weapon */
    public enum Weapon : uint
    {
        None = 0,
        Rifle = 1,
        Grenade = 2,
        Shotgun = 3,
        RocketLauncher = 4,
    }
    /* End */

    /* From the schema: ObjectShape */
    public enum ObjectShape : uint
    {
        Flag = 0,
        Crate = 1,
        Ball = 2,
    }
    /* End */

    /* From the schema: HudKind */
    public enum HudKind : uint
    {
        Text = 0,
        Marker = 1,
        Zone = 2,
    }
    /* End */

    /* From the schema: Skill */
    public enum Skill : uint
    {
        FirstAid = 0,
    }
    /* End */

    /* From the schema: EventType */
    public enum MatchEventType : uint
    {
        Joined = 0,
        Left = 1,
        TeamChanged = 2,
        Spawned = 4,
        Chat = 5,
        TeamChat = 6,
        PhaseChanged = 7,
        Ability = 8,
        Teleported = 9,
        Damaged = 10,
        Killed = 11,
        GrenadeThrown = 12,
        GrenadeExploded = 13,
        PackThrown = 14,
        PackTaken = 15,
        PackCredited = 16,
        Revived = 17,
        XpGained = 19,
        LevelUp = 20,
        ChickenDelivered = 23,
        ChickenCaught = 24,
        ChickenLost = 25,
        Shot = 26,
        Jumped = 27,
        Landed = 28,
        Announced = 29,
        ItemTaken = 30,
    }
    /* End */

    /* From the schema: Reason */
    public enum EndReason : uint
    {
        None = 0,
        Left = 1,
        Outdated = 2,
        Full = 3,
        Password = 4,
        Banned = 5,
        Restarting = 6,
        Kicked = 7,
        TimedOut = 8,
        BadMessage = 9,
        Flooding = 10,
        TooSlow = 11,
        Replaced = 12,
        TokenRequired = 13,
        TokenInvalid = 14,
        TokenExpired = 15,
        TooManyConnections = 16,
        WrongServerKey = 17,
    }
    /* End */

    public sealed class Options
    {
        public string Address, Name, IdentityFile, ServerKey, Password, Token, CacheFolder;
        public Team Team;
        public PlayerClass Class;
        public WorldSpace Space = WorldSpace.YUpLeftHanded; // Unity's
        public double UnitsPerMetre;
        public string ClassName; // in place of Class, if the server has a class of that name
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Vec3
    {
        public float X, Y, Z;

        public Vec3(float x, float y, float z) { X = x; Y = y; Z = z; }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Controls
    {
        internal uint Size;
        public Buttons Buttons;
        public float Forward, Right, Yaw, Pitch;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Player
    {
        internal uint Size;
        public uint Id;
        public Vec3 Position, Eye, Velocity;
        public PoseFlags Flags;
        public Team Team;
        public PlayerClass Class;
        public uint Health, Carrying;
        public float Charge;
        public uint MaxHealth;
        public float RespawnSeconds;
        public Duck Duck;
        public float SpeedCap;
        public uint Following;
        public float Yaw, Pitch;
        public Medium Medium;
        public uint Mover;
        public Weapon Weapon;
        internal uint RawHasGoal;
        public Vec3 Goal;

        public bool HasGoal => RawHasGoal != 0;
    }

    // A char[28]. As an array, it would make garbage of each frame's abilities and weapons.
    [StructLayout(LayoutKind.Sequential)]
    struct RowName
    {
        internal uint A, B, C, D, E, F, G;

        public override string ToString()
        {
            var bytes = new byte[28];
            Buffer.BlockCopy(new[] { A, B, C, D, E, F, G }, 0, bytes, 0, bytes.Length);
            return Utf8.Decode(bytes);
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct AbilityState
    {
        internal uint Size;
        public Ability Ability;
        public Buttons Button;
        internal uint RawInClass, RawReady;
        public int Uses, UsesLeft;
        public float RunningSeconds, CooldownSeconds, WaitSeconds;
        public float FullRunningSeconds, FullCooldownSeconds;
        internal RowName RawName;

        public bool InClass => RawInClass != 0;
        public bool Ready => RawReady != 0;
        public string Name => RawName.ToString();
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct WeaponState
    {
        internal uint Size;
        public Weapon Weapon;
        internal uint RawIsProjectile;
        public uint Pellets;
        public float Spread, BlastRadius;
        internal uint RawCarried;
        public uint Magazine, Loaded;
        public int SpareAmmo;
        public float SwitchSeconds, ReloadSeconds;
        public float FullSwitchSeconds, FullReloadSeconds;
        internal RowName RawName;

        public bool IsProjectile => RawIsProjectile != 0;
        public bool Carried => RawCarried != 0;
        public string Name => RawName.ToString();
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Entity
    {
        public const uint None = 0xFFFF;

        internal uint Size;
        public uint Id, Generation;
        public Kind Kind;
        public Vec3 Position;
        public float Yaw, Pitch;
        public PoseFlags Flags;
        public Team Team;
        public uint Health, State, Link;
        public Vec3 Velocity;
        public Weapon Weapon;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct MatchEvent
    {
        internal uint Size;
        public MatchEventType Type;
        public uint Actor, Target;
        public Team Team;
        public int Value;
        public Vec3 Position;
        public float Yaw;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 260)] internal byte[] RawText;
        public uint Tick;
        public Weapon Weapon;
        public Skill Skill;

        public string Text => Utf8.Decode(RawText);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Status
    {
        internal uint Size;
        public EndReason EndReason;
        public Phase Phase;
        public float SecondsLeft;
        public int RedScore, BlueScore;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 260)]
        internal byte[] RawServerName, RawLevelName, RawEndText;
        public JoinStage Stage;
        public float Progress;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 36)] internal byte[] RawMode;

        public string ServerName => Utf8.Decode(RawServerName);
        public string LevelName => Utf8.Decode(RawLevelName);
        public string EndText => Utf8.Decode(RawEndText);
        public string Mode => Utf8.Decode(RawMode);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Standing
    {
        internal uint Size;
        public uint Id;
        public Team Team;
        public PlayerClass Class;
        public int Score, Kills, Deaths, FirstAidXp, FirstAidLevel;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 36)] internal byte[] RawName;
        public uint PingMs;
        internal uint RawBot;

        /// <summary>One of the server's own.</summary>
        public bool Bot => RawBot != 0;
        public string Name => Utf8.Decode(RawName);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct ClassInfo
    {
        internal uint Size;
        public PlayerClass Class;
        internal RowName RawName;

        public string Name => RawName.ToString();
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct SkillState
    {
        internal uint Size;
        public Skill Skill;
        public int Xp, Level, LevelXp, NextLevelXp;
        internal RowName RawName;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 36)] internal byte[] RawTitle;

        public string Name => RawName.ToString();
        public string Title => Utf8.Decode(RawTitle);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct HudItem
    {
        internal uint Size;
        public uint Id;
        public HudKind Kind;
        public Team Team;
        public float Progress;
        public uint Entity;
        public Vec3 Position, Min, Max;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 104)] internal byte[] RawText;

        public string Text => Utf8.Decode(RawText);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Stats
    {
        internal uint Size;
        public uint RoundTripMs, TickRate, PendingTicks;
        public ulong BytesReceived, BytesSent, Snapshots, MissedSnapshots;
        public ulong TicksCompared, Corrections, Mispredictions;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Level
    {
        internal uint Size;
        public Vec3 Min, Max;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 68)] internal byte[] RawHash;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 260)] internal byte[] RawName;

        public string Hash => Utf8.Decode(RawHash);
        public string Name => Utf8.Decode(RawName);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Triangle
    {
        internal uint Size;
        public uint Surface;
        public Vec3 A, B, C, Normal;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Surface
    {
        public const uint None = 0xFFFF;

        internal uint Size;
        public uint FirstTriangle, TriangleCount;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 128)] internal byte[] RawName;

        public string Name => Utf8.Decode(RawName);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Mover
    {
        public const uint None = 0xFFFF;

        internal uint Size;
        public MoverKind Kind;
        public Vec3 Offset, Velocity, Min, Max;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct LevelVolume
    {
        internal uint Size;
        public VolumeKind Kind;
        public Vec3 Min, Max;
        public Team Team;
        public Vec3 Velocity, Destination;
        public float Yaw;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct TraceResult
    {
        internal uint Size;
        public float Fraction;
        public Vec3 End, Normal;
        internal uint RawStartedSolid;
        public uint Surface, Mover;

        public bool StartedSolid => RawStartedSolid != 0;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Setting
    {
        internal uint Size;
        public float Number;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 260)] internal byte[] RawKey, RawValue;

        public string Key => Utf8.Decode(RawKey);
        public string Value => Utf8.Decode(RawValue);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct GameMessage
    {
        public const int MaxBytes = 1024;

        internal uint Size;
        public uint Kind, Sender;
        internal uint ByteCount;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = MaxBytes)] internal byte[] RawBytes;

        public ArraySegment<byte> Bytes => new ArraySegment<byte>(RawBytes, 0, (int)ByteCount);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct ServerInfo
    {
        internal uint Size;
        public uint RoundTripMs, Players, MaxPlayers, Bots;
        internal uint RawNeedsPassword;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 132)] internal byte[] RawName, RawLevelName;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 36)] internal byte[] RawVersion;

        public bool NeedsPassword => RawNeedsPassword != 0;
        public string Name => Utf8.Decode(RawName);
        public string LevelName => Utf8.Decode(RawLevelName);
        public string Version => Utf8.Decode(RawVersion);
    }

    public sealed class TallyhoException : Exception
    {
        public TallyhoException(int result, string message) : base(message) { Result = result; }

        /// <summary>One of TALLYHO_ERROR_*.</summary>
        public int Result { get; }
    }

    /// <summary>One connection. Methods return false for TALLYHO_NONE, and throw errors.</summary>
    public sealed class Client : IDisposable
    {
        ulong handle;

        public Client(Options options)
        {
            var texts = new[] { options.Address, options.Name, options.IdentityFile,
                                options.ServerKey, options.Password, options.Token, options.CacheFolder,
                                options.ClassName };
            var pins = Array.ConvertAll(texts, text => GCHandle.Alloc(Utf8.Encode(text), GCHandleType.Pinned));
            try
            {
                var native = new Native.Options
                {
                    Size = SizeOf<Native.Options>.Value, Team = options.Team, Class = options.Class,
                    Space = options.Space, UnitsPerMetre = options.UnitsPerMetre,
                    Texts = Array.ConvertAll(pins, pin => pin.AddrOfPinnedObject())
                };
                Check(Native.tallyho_connect(ref native, out handle));
            }
            finally
            {
                foreach (var pin in pins) pin.Free();
            }
        }

        ~Client() { Dispose(); }

        public void Dispose()
        {
            if (handle != 0) Native.tallyho_close(handle);
            handle = 0;
            GC.SuppressFinalize(this);
        }

        public static string Version => Utf8.Decode(Native.tallyho_version());

        public static string IdentityKey(string identityFile)
        {
            var key = new byte[65];
            Check(Native.tallyho_identity_key(Utf8.Encode(identityFile), key));
            return Utf8.Decode(key);
        }

        public State Update(double now, Controls controls)
        {
            controls.Size = SizeOf<Controls>.Value;
            return (State)Check(Native.tallyho_update(handle, now, ref controls));
        }

        public bool GetPlayer(out Player player)
        {
            player = new Player { Size = SizeOf<Player>.Value };
            return Check(Native.tallyho_get_player(handle, ref player)) == 0;
        }

        public bool GetEntity(int index, out Entity entity)
        {
            entity = new Entity { Size = SizeOf<Entity>.Value };
            return Check(Native.tallyho_get_entity(handle, (uint)index, ref entity)) == 0;
        }

        public bool GetEvent(int index, out MatchEvent matchEvent)
        {
            matchEvent = new MatchEvent { Size = SizeOf<MatchEvent>.Value };
            // Marshalling the text makes garbage, so first ask with a struct that is only its size.
            uint size = sizeof(uint);
            return Check(Native.tallyho_get_event(handle, (uint)index, ref size)) == 0 &&
                   Check(Native.tallyho_get_event(handle, (uint)index, ref matchEvent)) == 0;
        }

        public bool GetStanding(int index, out Standing standing)
        {
            standing = new Standing { Size = SizeOf<Standing>.Value };
            return Check(Native.tallyho_get_standing(handle, (uint)index, ref standing)) == 0;
        }

        public Status GetStatus()
        {
            var status = new Status { Size = SizeOf<Status>.Value };
            Check(Native.tallyho_get_status(handle, ref status));
            return status;
        }

        public Stats GetStats()
        {
            var stats = new Stats { Size = SizeOf<Stats>.Value };
            Check(Native.tallyho_get_stats(handle, ref stats));
            return stats;
        }

        public bool Say(string text, bool teamOnly = false) =>
            Check(Native.tallyho_say(handle, Utf8.Encode(text), teamOnly ? 1 : 0)) == 0;

        public bool Choose(Team team, PlayerClass playerClass) =>
            Check(Native.tallyho_choose(handle, team, playerClass)) == 0;

        public bool Follow(uint player) => Check(Native.tallyho_follow(handle, player)) == 0;

        /// <summary>False, with nothing sent, unless playing and within the rate.</summary>
        public bool SendMessage(ushort kind, byte[] bytes)
        {
            const int overRate = -4;
            int result = Native.tallyho_send_message(handle, kind, bytes, (uint)bytes.Length);
            return result != overRate && Check(result) == 0;
        }

        public bool GetAbility(Ability which, out AbilityState ability)
        {
            ability = new AbilityState { Size = SizeOf<AbilityState>.Value };
            return Check(Native.tallyho_get_ability(handle, which, ref ability)) == 0;
        }

        public bool GetSetting(string key, out Setting setting)
        {
            setting = new Setting { Size = SizeOf<Setting>.Value };
            return Check(Native.tallyho_get_setting(handle, Utf8.Encode(key), ref setting)) == 0;
        }

        public bool GetLevel(out Level level)
        {
            level = new Level { Size = SizeOf<Level>.Value };
            return Check(Native.tallyho_get_level(handle, ref level)) == 0;
        }

        public bool TraceRay(Vec3 from, Vec3 to, out TraceResult trace)
        {
            trace = new TraceResult { Size = SizeOf<TraceResult>.Value };
            return Check(Native.tallyho_trace_ray(handle, ref from, ref to, ref trace)) == 0;
        }

        public bool TraceBox(Vec3 from, Vec3 to, Vec3 min, Vec3 max, out TraceResult trace)
        {
            trace = new TraceResult { Size = SizeOf<TraceResult>.Value };
            return Check(Native.tallyho_trace_box(handle, ref from, ref to, ref min, ref max, ref trace)) == 0;
        }

        /// <summary>For a ray, leave `min` and `max` at zero.</summary>
        public bool TraceAgainst(Stops stops, Vec3 from, Vec3 to, out TraceResult trace,
                                 Vec3 min = default(Vec3), Vec3 max = default(Vec3))
        {
            trace = new TraceResult { Size = SizeOf<TraceResult>.Value };
            return Check(Native.tallyho_trace_against(handle, stops, ref from, ref to, ref min, ref max, ref trace)) == 0;
        }

        /// <summary>Air until the level is loaded.</summary>
        public Medium GetLiquidAt(Vec3 point)
        {
            Check(Native.tallyho_get_liquid_at(handle, ref point, out Medium medium));
            return medium;
        }

        // Each of these fills the front of an array, and returns how many items it wrote. It makes
        // a new array when yours is null or too short, so keep the array from frame to frame.

        public int GetEntities(ref Entity[] items) =>
            Fill(ref items, new Entity { Size = SizeOf<Entity>.Value }, Lists.Entities);

        public int GetEvents(ref MatchEvent[] items) =>
            Fill(ref items, new MatchEvent { Size = SizeOf<MatchEvent>.Value }, Lists.Events);

        public int GetStandings(ref Standing[] items) =>
            Fill(ref items, new Standing { Size = SizeOf<Standing>.Value }, Lists.Standings);

        public int GetAbilities(ref AbilityState[] items) =>
            Fill(ref items, new AbilityState { Size = SizeOf<AbilityState>.Value }, Lists.Abilities);

        public int GetWeapons(ref WeaponState[] items) =>
            Fill(ref items, new WeaponState { Size = SizeOf<WeaponState>.Value }, Lists.Weapons);

        public int GetClasses(ref ClassInfo[] items) =>
            Fill(ref items, new ClassInfo { Size = SizeOf<ClassInfo>.Value }, Lists.Classes);

        public int GetHud(ref HudItem[] items) =>
            Fill(ref items, new HudItem { Size = SizeOf<HudItem>.Value }, Lists.Hud);

        public int GetSkills(uint player, ref SkillState[] items) =>
            Fill(ref items, new SkillState { Size = SizeOf<SkillState>.Value },
                 (ulong client, SkillState[] into, uint capacity, out uint count) =>
                     Native.tallyho_get_skills(client, player, into, capacity, out count));

        public int GetSettings(ref Setting[] items) =>
            Fill(ref items, new Setting { Size = SizeOf<Setting>.Value }, Lists.Settings);

        public int GetMessages(ref GameMessage[] items) =>
            Fill(ref items, new GameMessage { Size = SizeOf<GameMessage>.Value }, Lists.Messages);

        public int GetTriangles(ref Triangle[] items) =>
            Fill(ref items, new Triangle { Size = SizeOf<Triangle>.Value }, Lists.Triangles);

        public int GetSurfaces(ref Surface[] items) =>
            Fill(ref items, new Surface { Size = SizeOf<Surface>.Value }, Lists.Surfaces);

        public int GetVolumes(ref LevelVolume[] items) =>
            Fill(ref items, new LevelVolume { Size = SizeOf<LevelVolume>.Value }, Lists.Volumes);

        public int GetMovers(ref Mover[] items) =>
            Fill(ref items, new Mover { Size = SizeOf<Mover>.Value }, Lists.Movers);

        public int GetMoverTriangles(int mover, ref Triangle[] items) =>
            Fill(ref items, new Triangle { Size = SizeOf<Triangle>.Value },
                 (ulong client, Triangle[] into, uint capacity, out uint count) =>
                     Native.tallyho_get_mover_triangles(client, (uint)mover, into, capacity, out count));

        public int GetLiquidTriangles(int volume, ref Triangle[] items) =>
            Fill(ref items, new Triangle { Size = SizeOf<Triangle>.Value },
                 (ulong client, Triangle[] into, uint capacity, out uint count) =>
                     Native.tallyho_get_liquid_triangles(client, (uint)volume, into, capacity, out count));

        int Fill<T>(ref T[] items, T sized, Lists.Getter<T> get)
        {
            Check(get(handle, null, 0, out uint count));
            if (items == null || items.Length < count) items = new T[count];
            if (count == 0) return 0;
            items[0] = sized;
            Check(get(handle, items, (uint)items.Length, out count));
            return (int)Math.Min(count, items.Length);
        }

        internal static int Check(int result)
        {
            if (result < 0) throw new TallyhoException(result, Utf8.Decode(Native.tallyho_last_error()));
            return result;
        }
    }

    public enum QueryState { Answered, Waiting, TimedOut }

    /// <summary>Asks a server about itself, without joining it.</summary>
    public sealed class ServerQuery : IDisposable
    {
        ulong handle;

        public ServerQuery(string address) { Client.Check(Native.tallyho_open_query(Utf8.Encode(address), out handle)); }

        ~ServerQuery() { Dispose(); }

        public void Dispose()
        {
            if (handle != 0) Native.tallyho_close_query(handle);
            handle = 0;
            GC.SuppressFinalize(this);
        }

        public QueryState Update(double now, out ServerInfo info)
        {
            info = new ServerInfo { Size = SizeOf<ServerInfo>.Value };
            return (QueryState)Client.Check(Native.tallyho_update_query(handle, now, ref info));
        }
    }

    // A delegate that was made for each call would be garbage.
    static class Lists
    {
        public delegate int Getter<T>(ulong client, T[] items, uint capacity, out uint count);

        public static readonly Getter<Entity> Entities = Native.tallyho_get_entities;
        public static readonly Getter<MatchEvent> Events = Native.tallyho_get_events;
        public static readonly Getter<Standing> Standings = Native.tallyho_get_standings;
        public static readonly Getter<AbilityState> Abilities = Native.tallyho_get_abilities;
        public static readonly Getter<WeaponState> Weapons = Native.tallyho_get_weapons;
        public static readonly Getter<ClassInfo> Classes = Native.tallyho_get_classes;
        public static readonly Getter<HudItem> Hud = Native.tallyho_get_hud;
        public static readonly Getter<Setting> Settings = Native.tallyho_get_settings;
        public static readonly Getter<GameMessage> Messages = Native.tallyho_get_messages;
        public static readonly Getter<Triangle> Triangles = Native.tallyho_get_triangles;
        public static readonly Getter<Surface> Surfaces = Native.tallyho_get_surfaces;
        public static readonly Getter<LevelVolume> Volumes = Native.tallyho_get_volumes;
        public static readonly Getter<Mover> Movers = Native.tallyho_get_movers;
    }

    static class SizeOf<T>
    {
        public static readonly uint Value = (uint)Marshal.SizeOf<T>();
    }

    static class Utf8
    {
        public static byte[] Encode(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        public static string Decode(byte[] bytes) =>
            bytes == null ? "" : Encoding.UTF8.GetString(bytes, 0, Array.IndexOf(bytes, (byte)0));

        public static string Decode(IntPtr text)
        {
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0) ++length;
            var bytes = new byte[length + 1];
            Marshal.Copy(text, bytes, 0, length);
            return Decode(bytes);
        }
    }

    static class Native
    {
        const string Library = "tallyho";

        [StructLayout(LayoutKind.Sequential)]
        public struct Options
        {
            public uint Size;
            public Team Team;
            public PlayerClass Class;
            public WorldSpace Space;
            public double UnitsPerMetre;
            [MarshalAs(UnmanagedType.ByValArray, SizeConst = 8)] public IntPtr[] Texts;
        }

        [DllImport(Library)] public static extern int tallyho_connect([In] ref Options options, out ulong client);
        [DllImport(Library)] public static extern int tallyho_close(ulong client);
        [DllImport(Library)] public static extern int tallyho_identity_key(byte[] file, [Out] byte[] key);
        [DllImport(Library)] public static extern IntPtr tallyho_last_error();
        [DllImport(Library)] public static extern IntPtr tallyho_version();
        [DllImport(Library)] public static extern int tallyho_update(ulong client, double now, ref Controls input);
        [DllImport(Library)] public static extern int tallyho_get_player(ulong client, ref Player player);
        [DllImport(Library)] public static extern int tallyho_get_entity(ulong client, uint index, ref Entity entity);
        [DllImport(Library)] public static extern int tallyho_get_event(ulong client, uint index, ref MatchEvent e);
        [DllImport(Library)] public static extern int tallyho_get_event(ulong client, uint index, ref uint size);
        [DllImport(Library)] public static extern int tallyho_get_standing(ulong client, uint index, ref Standing line);
        [DllImport(Library)] public static extern int tallyho_get_status(ulong client, ref Status status);
        [DllImport(Library)] public static extern int tallyho_get_stats(ulong client, ref Stats stats);
        [DllImport(Library)] public static extern int tallyho_say(ulong client, byte[] text, int teamOnly);
        [DllImport(Library)] public static extern int tallyho_choose(ulong client, Team team, PlayerClass playerClass);
        [DllImport(Library)] public static extern int tallyho_follow(ulong client, uint player);
        [DllImport(Library)] public static extern int tallyho_send_message(ulong client, uint kind, byte[] bytes, uint count);
        [DllImport(Library)] public static extern int tallyho_get_ability(ulong client, Ability which, ref AbilityState ability);
        [DllImport(Library)] public static extern int tallyho_get_setting(ulong client, byte[] key, ref Setting setting);
        [DllImport(Library)] public static extern int tallyho_get_level(ulong client, ref Level level);
        [DllImport(Library)] public static extern int tallyho_trace_ray(ulong client, ref Vec3 from, ref Vec3 to, ref TraceResult trace);
        [DllImport(Library)] public static extern int tallyho_trace_box(ulong client, ref Vec3 from, ref Vec3 to, ref Vec3 min, ref Vec3 max, ref TraceResult trace);
        [DllImport(Library)] public static extern int tallyho_get_entities(ulong client, [In, Out] Entity[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_events(ulong client, [In, Out] MatchEvent[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_standings(ulong client, [In, Out] Standing[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_abilities(ulong client, [In, Out] AbilityState[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_weapons(ulong client, [In, Out] WeaponState[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_classes(ulong client, [In, Out] ClassInfo[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_hud(ulong client, [In, Out] HudItem[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_skills(ulong client, uint player, [In, Out] SkillState[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_settings(ulong client, [In, Out] Setting[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_messages(ulong client, [In, Out] GameMessage[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_triangles(ulong client, [In, Out] Triangle[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_surfaces(ulong client, [In, Out] Surface[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_volumes(ulong client, [In, Out] LevelVolume[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_movers(ulong client, [In, Out] Mover[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_mover_triangles(ulong client, uint mover, [In, Out] Triangle[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_liquid_triangles(ulong client, uint volume, [In, Out] Triangle[] items, uint capacity, out uint count);
        [DllImport(Library)] public static extern int tallyho_get_liquid_at(ulong client, ref Vec3 point, out Medium medium);
        [DllImport(Library)] public static extern int tallyho_trace_against(ulong client, Stops stops, ref Vec3 from, ref Vec3 to, ref Vec3 min, ref Vec3 max, ref TraceResult trace);
        [DllImport(Library)] public static extern int tallyho_open_query(byte[] address, out ulong query);
        [DllImport(Library)] public static extern int tallyho_update_query(ulong query, double now, ref ServerInfo info);
        [DllImport(Library)] public static extern int tallyho_close_query(ulong query);
    }
}
