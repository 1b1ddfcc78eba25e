// For Unity's main camera: joins a server, shows its level, and plays with the mouse, WASD and space.
using System.Collections.Generic;
using Tallyho;
using UnityEngine;

public class TallyhoPlayer : MonoBehaviour
{
    public string address = "127.0.0.1";

    Client client;
    Controls controls;
    MatchEvent[] events;
    MeshFilter shownLevel;
    Mover[] movers;
    readonly List<MeshFilter> shownMovers = new List<MeshFilter>();
    string shownHash;

    void Start()
    {
        Application.runInBackground = true; // a server drops a client that stops updating
        Cursor.lockState = CursorLockMode.Locked;
        shownLevel = NewModel();
        client = new Client(new Options
        {
            Address = address, Name = "unity", Space = WorldSpace.YUpLeftHanded,
            IdentityFile = Application.persistentDataPath + "/identity.key",
            CacheFolder = Application.temporaryCachePath + "/levels"
        });
    }

    void OnDestroy() => client?.Dispose();

    void Update()
    {
        ReadControls();
        if (client.Update(Time.realtimeSinceStartupAsDouble, controls) == State.Ended)
        {
            Debug.LogError(client.GetStatus().EndText);
            enabled = false;
        }
        for (int i = 0, count = client.GetEvents(ref events); i < count; ++i)
        {
            MatchEventType type = events[i].Type;
            if (type == MatchEventType.Spawned) ShowLevel();
            if (type == MatchEventType.Spawned || type == MatchEventType.Teleported) controls.Yaw = events[i].Yaw;
        }
        for (int i = 0, count = client.GetMovers(ref movers); i < count; ++i)
            shownMovers[i].transform.position = ToVector(movers[i].Offset);
        if (client.GetPlayer(out Player me))
            transform.SetPositionAndRotation(ToVector(me.Eye), Quaternion.Euler(controls.Pitch, controls.Yaw, 0));
    }

    void ReadControls()
    {
        controls.Forward = Input.GetAxisRaw("Vertical");
        controls.Right = Input.GetAxisRaw("Horizontal");
        controls.Yaw += 2 * Input.GetAxisRaw("Mouse X");
        controls.Pitch = Mathf.Clamp(controls.Pitch - 2 * Input.GetAxisRaw("Mouse Y"), -89, 89);
        controls.Buttons = (Input.GetButton("Jump") ? Buttons.Jump : Buttons.None) |
                           (Input.GetButton("Fire1") ? Buttons.Fire : Buttons.None);
    }

    void ShowLevel()
    {
        if (!client.GetLevel(out Level level) || level.Hash == shownHash) return;
        shownHash = level.Hash;
        Triangle[] triangles = null;
        Fill(shownLevel.mesh, client.GetTriangles(ref triangles), triangles);
        foreach (MeshFilter shown in shownMovers) Destroy(shown.gameObject);
        shownMovers.Clear();
        for (int i = 0, count = client.GetMovers(ref movers); i < count; ++i)
        {
            shownMovers.Add(NewModel());
            Fill(shownMovers[i].mesh, client.GetMoverTriangles(i, ref triangles), triangles);
        }
    }

    // A primitive comes with the render pipeline's default material.
    static MeshFilter NewModel() => GameObject.CreatePrimitive(PrimitiveType.Cube).GetComponent<MeshFilter>();

    static void Fill(Mesh mesh, int count, Triangle[] triangles)
    {
        var vertices = new Vector3[3 * count];
        var indices = new int[vertices.Length];
        for (int i = 0; i < vertices.Length; ++i)
        {
            Triangle triangle = triangles[i / 3];
            vertices[i] = ToVector(i % 3 == 0 ? triangle.A : i % 3 == 1 ? triangle.B : triangle.C);
            indices[i] = i;
        }
        mesh.Clear();
        mesh.indexFormat = UnityEngine.Rendering.IndexFormat.UInt32;
        mesh.vertices = vertices;
        mesh.triangles = indices;
        mesh.RecalculateNormals();
    }

    static Vector3 ToVector(Vec3 v) => new Vector3(v.X, v.Y, v.Z);
}
