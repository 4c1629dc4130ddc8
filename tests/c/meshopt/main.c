// A host that makes its meshlets with the system's meshoptimizer, and imports the arrays as they are.
#include "../own/support/world.h"
#include "../support/ball.h"

#include <math.h>
#include <meshoptimizer.h>

enum { MOST = 64, VERTICES = 64, TRIANGLES = 32 };

static struct meshopt_Meshlet meshlets[2 * MOST];
static struct meshopt_Bounds bounds[MOST];
static unsigned int vertices[2 * MOST * VERTICES];
static unsigned char triangles[2 * MOST * TRIANGLES * 3];

static cullis_meshlets make_meshlets(void) {
    make_ball();
    const float* positions = ball_vertices[0].position;
    CHECK(meshopt_buildMeshletsBound(BALL_INDICES, VERTICES, TRIANGLES) <= COUNT(meshlets));
    size_t count = meshopt_buildMeshlets(meshlets, vertices, triangles, ball_indices, BALL_INDICES, positions,
                                         BALL_VERTICES, sizeof(ball_vertex), VERTICES, TRIANGLES, 0.5f);
    CHECK(count <= MOST);
    for (size_t i = 0; i < count; i++)
        bounds[i] =
            meshopt_computeMeshletBounds(vertices + meshlets[i].vertex_offset, triangles + meshlets[i].triangle_offset,
                                         meshlets[i].triangle_count, positions, BALL_VERTICES, sizeof(ball_vertex));
    return (cullis_meshlets){sizeof(cullis_meshlets),
                             .count = (uint32_t)count,
                             .meshlets = {meshlets, .stride = sizeof meshlets[0]},
                             .vertices = vertices,
                             .triangles = triangles,
                             .vertex_count = COUNT(vertices),
                             .triangle_bytes = COUNT(triangles),
                             .spheres = {bounds[0].center, .stride = sizeof bounds[0]},
                             .cones = {bounds[0].cone_axis, .stride = sizeof bounds[0]}};
}

static float dot(const float a[3], const float b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

// Over a meshlet's triangles, with the ball at `place`.
typedef struct sight {
    // One faces the eye and has a corner in the frustum.
    int seen;
    // The greatest cosine between a normal and the way to the eye, and the least that a corner is right of the frustum.
    float facing, outside;
} sight;

static sight look_at(struct meshopt_Meshlet meshlet, const float place[3]) {
    sight found = {0, -1, INFINITY};
    for (uint32_t first = 0; first < 3 * meshlet.triangle_count; first += 3) {
        float at[3][3], normal[3];
        int inside = 0;
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = vertices[meshlet.vertex_offset + triangles[meshlet.triangle_offset + first + corner]];
            float* point = at[corner];
            for (int i = 0; i < 3; i++) point[i] = ball_vertices[vertex].position[i] + place[i];
            inside |= fmaxf(fabsf(point[0]), fabsf(point[1])) < -point[2];
            found.outside = fminf(found.outside, (point[0] + point[2]) / sqrtf(2));
        }
        for (int i = 0; i < 3; i++) {
            int j = (i + 1) % 3, k = (i + 2) % 3;
            normal[i] = (at[1][j] - at[0][j]) * (at[2][k] - at[0][k]) - (at[1][k] - at[0][k]) * (at[2][j] - at[0][j]);
        }
        if (dot(normal, normal) == 0) continue;
        float facing = -dot(normal, at[0]) / sqrtf(dot(normal, normal) * dot(at[0], at[0]));
        found.facing = fmaxf(found.facing, facing);
        found.seen |= facing > 0 && inside;
    }
    return found;
}

static void check_culling(const cullis_meshlets* imported) {
    const float places[4][3] = {{0, 0, -4}, {3.2f, 0, -3}, {1.6f, -1, -1.5f}, {-2, 3, -9}};
    uint32_t seen = 0, away = 0, outside = 0;
    cullis_mesh mesh = mesh_of(imported);
    cull.occlusion = CULLIS_OCCLUSION_OFF, cull.flags = CULLIS_CULL_NO_EXACT_SIZE;
    for (uint32_t i = 0; i < COUNT(places); i++) {
        cullis_instance ball = add_at(scene, mesh, places[i][0], places[i][1], places[i][2], 1);
        uint64_t kept = meshlets_drawn();
        OK(cullis_instances_destroy(scene, ball, 1));
        for (uint32_t index = 0; index < imported->count; index++) {
            // A sphere and a cone reach past their triangles, so only the clear cases must go.
            sight found = look_at(meshlets[index], places[i]);
            int is_away = found.facing<-0.6f, is_outside = found.outside> bounds[index].radius + 0.1f;
            if (found.seen) CHECK(kept >> index & 1);
            if (is_away || is_outside) CHECK(!(kept >> index & 1));
            seen += found.seen, away += is_away && !is_outside, outside += is_outside && found.facing > 0;
        }
    }
    CHECK(seen > 40 && away > 20 && outside > 0);
}

static void meshoptimizers_arrays_import_and_cull(void) {
    cullis_meshlets imported = make_meshlets();
    check_culling(&imported);
}

static void its_bounds_can_be_left_out(void) {
    cullis_meshlets imported = make_meshlets();
    imported.spheres.data = imported.cones.data = NULL;
    imported.positions = make_ball().positions, imported.position_count = BALL_VERTICES;
    check_culling(&imported);
}

int main(void) {
    RUN(meshoptimizers_arrays_import_and_cull);
    RUN(its_bounds_can_be_left_out);
    cullis_context_destroy(context);
    return 0;
}
