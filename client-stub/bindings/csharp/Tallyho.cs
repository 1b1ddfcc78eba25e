// libtallyho for C#. tallyho.h says what each function and field means; the names here follow it.
// It needs no unsafe code and no callbacks, and a frame with no events makes no garbage.
// SPDX-License-Identifier: MIT
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Tallyho
{
    public enum State { Playing, Waiting, Ended }
    public enum WorldSpace : uint { Native, YUpRightHanded, YUpLeftHanded }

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
        GrenadeExploded = 13,
        PackTaken = 15,
        PackCredited = 16,
        Revived = 17,
        XpGained = 19,
        LevelUp = 20,
        ChickenDelivered = 23,
        ChickenCaught = 24,
        ChickenLost = 25,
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
        public string Address, Name, IdentityFile, ServerKey, Password, Token;
        public Team Team;
        public PlayerClass Class;
        public WorldSpace Space = WorldSpace.YUpLeftHanded; // Unity's
        public double UnitsPerMetre;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Vec3
    {
        public float X, Y, Z;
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

        public string ServerName => Utf8.Decode(RawServerName);
        public string LevelName => Utf8.Decode(RawLevelName);
        public string EndText => Utf8.Decode(RawEndText);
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

        public string Name => Utf8.Decode(RawName);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Stats
    {
        internal uint Size;
        public uint RoundTripMs, TickRate, PendingTicks;
        public ulong BytesReceived, BytesSent, Snapshots, MissedSnapshots;
        public ulong TicksCompared, Corrections, Mispredictions;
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
                                options.ServerKey, options.Password, options.Token };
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

        static int Check(int result)
        {
            if (result < 0) throw new TallyhoException(result, Utf8.Decode(Native.tallyho_last_error()));
            return result;
        }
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
            [MarshalAs(UnmanagedType.ByValArray, SizeConst = 6)] public IntPtr[] Texts;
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
    }
}
