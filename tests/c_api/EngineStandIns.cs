// As much of Unity and of Godot as their example scripts use. It holds the forward key down, runs a
// script until its camera has gone 3 metres, and says what the script built.
using System;
using System.Diagnostics;
using System.Reflection;

static class Engine
{
    public static readonly Stopwatch Clock = Stopwatch.StartNew();
    public static string Folder = Environment.CurrentDirectory;
    public static int Vertices;
    public static float X = float.NaN, Z;

    static void Main(string[] args)
    {
        var script = new TallyhoPlayer();
        Type type = script.GetType();
        const BindingFlags any = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
        Action<string, string> call = (unity, godot) =>
        {
            MethodInfo method = type.GetMethod(unity, any) ?? type.GetMethod(godot, any);
            method.Invoke(script, new object[method.GetParameters().Length]);
        };
        type.GetField("address", any | BindingFlags.IgnoreCase).SetValue(script, args[0]);
        call("Start", "_Ready");
        float startX = float.NaN, startZ = 0;
        while (!(Math.Abs(X - startX) + Math.Abs(Z - startZ) > 3))
        {
            System.Threading.Thread.Sleep(10);
            call("Update", "_Process");
            if (float.IsNaN(startX)) { startX = X; startZ = Z; }
        }
        call("OnDestroy", "_ExitTree");
        Console.WriteLine($"moved in a level of {Vertices / 3} triangles");
    }
}

namespace UnityEngine
{
    namespace Rendering { public enum IndexFormat { UInt32 } }
    public enum CursorLockMode { Locked }
    public enum PrimitiveType { Cube }
    public struct Vector3 { public float x, y, z; public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; } }
    public struct Quaternion { public static Quaternion Euler(float x, float y, float z) => new Quaternion(); }
    public static class Application { public static bool runInBackground; public static string persistentDataPath => Engine.Folder; public static string temporaryCachePath => Engine.Folder; }
    public static class Cursor { public static CursorLockMode lockState; }
    public static class Debug { public static void LogError(string text) { throw new Exception(text); } }
    public static class Mathf { public static float Clamp(float value, float min, float max) => value; }
    public static class Time { public static double realtimeSinceStartupAsDouble => Engine.Clock.Elapsed.TotalSeconds; }
    public class Transform { public Vector3 position; public void SetPositionAndRotation(Vector3 at, Quaternion turn) { Engine.X = at.x; Engine.Z = at.z; } }
    public class MonoBehaviour { public bool enabled; public Transform transform = new Transform(); public static void Destroy(GameObject it) { } }
    public class MeshFilter { public Mesh mesh = new Mesh(); public Transform transform = new Transform(); public GameObject gameObject; }

    public static class Input
    {
        public static float GetAxisRaw(string axis) => axis == "Vertical" ? 1 : 0;
        public static bool GetButton(string button) => false;
    }

    public class GameObject
    {
        public static GameObject CreatePrimitive(PrimitiveType type) => new GameObject();
        public T GetComponent<T>() where T : new() => new T();
    }

    public class Mesh
    {
        public Rendering.IndexFormat indexFormat;
        public Vector3[] vertices;
        public int[] triangles;
        public void Clear() { }
        public void RecalculateNormals() { Engine.Vertices += triangles.Length; }
    }
}

namespace Godot
{
    public enum Key { W, A, S, D, Space }
    public enum MouseButton { Left }
    public struct Vector3 { public float X, Y, Z; public Vector3(float x, float y, float z) { X = x; Y = y; Z = z; } }
    public class ExportAttribute : Attribute { }
    public class InputEvent { }
    public class InputEventMouseMotion : InputEvent { public Vector3 Relative; }
    public class Mesh { public enum PrimitiveType { Triangles } }
    public class MeshInstance3D { public bool TopLevel; public Mesh Mesh; public Vector3 Position; public void QueueFree() { } }
    public static class GD { public static void PushError(string text) { throw new Exception(text); } }
    public static class Mathf { public static float Clamp(float value, float min, float max) => value; }
    public static class Time { public static ulong GetTicksUsec() => (ulong)(Engine.Clock.Elapsed.TotalSeconds * 1e6); }
    public static class ProjectSettings { public static string GlobalizePath(string path) => Engine.Folder + path.Substring(path.LastIndexOf('/')); }

    public static class OS
    {
        public static bool HasFeature(string feature) => true;
        public static string GetName() => "Linux";
        public static string GetExecutablePath() => "";
    }

    public static class Input
    {
        public enum MouseModeEnum { Captured }
        public static MouseModeEnum MouseMode;
        public static bool IsPhysicalKeyPressed(Key key) => key == Key.W;
        public static bool IsMouseButtonPressed(MouseButton button) => false;
    }

    public class SurfaceTool
    {
        public void Begin(Mesh.PrimitiveType type) { }
        public void SetNormal(Vector3 normal) { }
        public void AddVertex(Vector3 vertex) { ++Engine.Vertices; }
        public Mesh Commit() => new Mesh();
    }

    public class Camera3D
    {
        public Vector3 Position { set { Engine.X = value.X; Engine.Z = value.Z; } }
        public Vector3 RotationDegrees;
        public void AddChild(object child) { }
        public void SetProcess(bool enabled) { }
        public virtual void _Ready() { }
        public virtual void _ExitTree() { }
        public virtual void _Input(InputEvent input) { }
        public virtual void _Process(double delta) { }
    }
}

#if !NET
// Mono lacks this, and finds the library by LD_LIBRARY_PATH.
namespace System.Runtime.InteropServices
{
    static class NativeLibrary
    {
        public static void SetDllImportResolver(Assembly assembly, Func<string, Assembly, object, IntPtr> resolver) { }
        public static IntPtr Load(string path) => IntPtr.Zero;
    }
}
#endif
