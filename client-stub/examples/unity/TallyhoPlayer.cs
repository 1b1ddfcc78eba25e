// For Unity's main camera: joins a server, shows its level, and plays with the mouse, WASD and space.
using Tallyho;
using UnityEngine;

public class TallyhoPlayer : MonoBehaviour
{
    public string address = "127.0.0.1";

    Client client;
    Controls controls;
    MatchEvent[] events;
    MeshFilter shownLevel;
    string shownHash;

    void Start()
    {
        Application.runInBackground = true; // a server drops a client that stops updating
        Cursor.lockState = CursorLockMode.Locked;
        // A primitive comes with the render pipeline's default material.
        shownLevel = GameObject.CreatePrimitive(PrimitiveType.Cube).GetComponent<MeshFilter>();
        client = new Client(new Options
        {
            Address = address, Name = "unity", Space = WorldSpace.YUpLeftHanded,
            IdentityFile = Application.persistentDataPath + "/identity.key"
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
        var vertices = new Vector3[3 * client.GetTriangles(ref triangles)];
        var indices = new int[vertices.Length];
        for (int i = 0; i < vertices.Length; ++i)
        {
            Triangle triangle = triangles[i / 3];
            vertices[i] = ToVector(i % 3 == 0 ? triangle.A : i % 3 == 1 ? triangle.B : triangle.C);
            indices[i] = i;
        }
        Mesh mesh = shownLevel.mesh;
        mesh.Clear();
        mesh.indexFormat = UnityEngine.Rendering.IndexFormat.UInt32;
        mesh.vertices = vertices;
        mesh.triangles = indices;
        mesh.RecalculateNormals();
    }

    static Vector3 ToVector(Vec3 v) => new Vector3(v.X, v.Y, v.Z);
}
