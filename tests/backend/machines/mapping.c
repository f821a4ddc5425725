/* doall map: its objective, its inputs and its outputs. */
#include "backend/machines/mapping/report.h"
#include "tests/harness.h"

#include <jansson.h>
#include <math.h>

static const Cluster *cluster_of(const Test *test, const char *spec)
{
    const char *fault = NULL;
    const Cluster *cluster = cluster_parse(test->arena, spec, &fault);

    CU_ASSERT_PTR_NOT_NULL_FATAL(cluster);
    return cluster;
}

static bool is_one_to_one(const Cluster *cluster, const int *cores, int ranks)
{
    g_autofree bool *taken = g_new0(bool, cluster->cores);

    for (int rank = 0; rank < ranks; rank++) {
        if (cores[rank] < 0 || cores[rank] >= cluster->cores || taken[cores[rank]])
            return false;
        taken[cores[rank]] = true;
    }
    return true;
}

/* Each pair of ranks talks with this chance. */
static const Traffic *random_traffic(const Test *test, GRand *random, int ranks, double chance)
{
    GArray *exchanges = arena_array(test->arena, sizeof(Exchange));

    for (int i = 0; i < ranks * ranks; i++) {
        Exchange exchange = {i / ranks,
                             {i % ranks, (float)g_rand_int_range(random, 1, 9),
                              g_rand_int_range(random, 0, 100000)}};

        if (i / ranks < i % ranks && g_rand_double(random) < chance)
            g_array_append_val(exchanges, exchange);
    }
    return traffic_new(test->arena, ranks, exchanges);
}

static double least_time(const Cluster *cluster, const Traffic *traffic, int *cores, int placed)
{
    double least =
        placed == traffic->ranks ? mapping_score(cluster, traffic, cores).time : INFINITY;

    for (int i = placed; i < cluster->cores && placed < traffic->ranks; i++) {
        int core = cores[i];

        cores[i] = cores[placed];
        cores[placed] = core;
        least = fmin(least, least_time(cluster, traffic, cores, placed + 1));
        cores[placed] = cores[i];
        cores[i] = core;
    }
    return least;
}

TEST(small_graphs_get_the_best_of_all_mappings)
{
    static const char *const specs[] = {"2:2e9,2:6e9,2:30e9", "4:1e9:1e-5,2:9e9:1e-6"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int i = 0; i < 8; i++) {
        const Cluster *cluster = cluster_of(test, specs[i % 2]);
        const Traffic *traffic = random_traffic(test, random, 5 + i / 2, 0.5);
        const int *cores =
            map_hierarchically(test->arena, cluster, traffic, (MapMethod){PARTITIONERS, 1});
        double time = mapping_score(cluster, traffic, cores).time;
        double least = least_time(cluster, traffic, map_linearly(test->arena, cluster->cores), 0);

        expect(time <= least * (1 + 1e-9), "graph %d takes %g, but could take %g", i, time, least);
        expect(mapping_bound(cluster, traffic) <= least * (1 + 1e-9), "graph %d beats its bound",
               i);
    }
}

TEST(every_rank_gets_a_core_of_its_own)
{
    static const char *const specs[] = {"3:2e9,5:6e9,4:30e9",       "30:1e9,2:9e9",
                                        "1:1e9,7:2e9,1:3e9,9:4e9",  "60:1e9",
                                        "2:9e9,3:5e9,10:1e9,1:1e9", "16:1e9,4:2e9"};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);

    for (int i = 0; i < 96; i++) {
        const Cluster *cluster = cluster_of(test, specs[i % 6]);
        int ranks = i % 5 == 0 ? 60 : g_rand_int_range(random, 1, 61);
        const Traffic *traffic = random_traffic(test, random, ranks, pow(g_rand_double(random), 4));
        MapMethod method = {i / 6 % (PARTITIONERS + 1), i < 48 ? 0 : 0.03};
        const int *cores = map_hierarchically(test->arena, cluster, traffic, method);

        if (!expect(is_one_to_one(cluster, cores, ranks), "case %d shares a core", i))
            continue;

        const Score *scores = comparison_new(test->arena, cluster, traffic, cores)->scores;

        CU_ASSERT(is_one_to_one(cluster, map_round_robin(test->arena, cluster, ranks), ranks));
        CU_ASSERT(scores->time <= scores[PLACED_LINEARLY].time);
        CU_ASSERT(scores->time <= scores[PLACED_ROUND_ROBIN].time);
    }
}

/* At best a rank has one link between racks and one between nodes. Quadrants would give it two
 * between racks. */
TEST(a_grid_is_cut_into_stripes)
{
    const Cluster *cluster = cluster_of(test, "4:2e9,8:6e9,8:30e9");
    const Traffic *traffic = traffic_pattern(test->arena, "grid2", 256);
    const int *cores =
        map_hierarchically(test->arena, cluster, traffic, (MapMethod){PARTITIONERS, 0.2});

    CU_ASSERT_DOUBLE_EQUAL(mapping_score(cluster, traffic, cores).time,
                           1e6 / 2e9 + 1e6 / 6e9 + 2e6 / 30e9, 1e-12);
}

static double json_time(const char *text)
{
    json_t *whole = json_loads(text, 0, NULL);
    double time = json_number_value(json_object_get(whole, "time"));

    json_decref(whole);
    return time;
}

TEST(the_time_is_hockneys)
{
    write_file("path.graph", "3 2 001\n2 4000\n1 4000 3 1000\n2 1000\n");
    CU_ASSERT_DOUBLE_EQUAL(
        json_time(run_ok(test, "doall map path.graph --machine 2:1e3,2:4e3 --format json")), 2,
        1e-9);
    CU_ASSERT_DOUBLE_EQUAL(
        json_time(run_ok(test, "doall map path.graph --machine 2:1e3:5,2:4e3:1 --format json")), 8,
        1e-9);
}

TEST(a_graph_file_may_be_saved_in_any_way)
{
    static const char *const files[] = {
        "4 2 1\n2 5\n1 5 3 7\n2 7\n\n",
        "4 2 1\n2 5\n1 5 3 7\n2 7\n",
        "\xEF\xBB\xBF% a path\r\n4 2 001\r\n2 5\r\n%\r\n3\t7 1 5 \r\n2 7\r\n\r\n\r\n",
        "4 2 111 2\n1 2 3 2 5\n1 2 3 1 5 3 7\n1 2 3 2 7\n1 2 3",
    };
    const char *first = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        write_file("g", files[i]);

        const char *out = run_ok(test, "doall map g --machine 2:1,2:4");

        expect_text(files[i], out, first = first ? first : out);
    }
    expect_contains("the report", first, "4 ranks with 2 links, on 2 nodes of 2 cores");
}

TEST(a_faulty_graph_is_refused_at_its_place)
{
    static const char *const cases[][2] = {
        {"3 2\n2\n1 3\n1\n", "g:3:1: error: the graph is asymmetric: vertex 2 lists vertex 3"},
        {"2 1 1\n2 5\n1 6\n", "weighs 5, but the edge back weighs 6"},
        {"4 3\n2\n1 3\n", "cut off: it ends after 2 of its 4 vertices"},
        {"3 2\n2\n1 3\n", "cut off: it ends after 2 of its 3 vertices"},
        {"2 1 1\n2 5\n1", "g:3:2: error: the edge's weight is missing: the file is cut off"},
        {"2 2\n2\n1\n", "g:1:3: error: the header promises 2 edges, but the file has 1"},
        {"2 1\n2\n1\n1\n", "g:4:1: error: the header promises 2 vertices"},
        {"2 1\n3\n1\n", "g:2:1: error: a neighbour must be a whole number from 1 to 2"},
        {"2 1\n1\n1\n", "vertex 1 has an edge to itself"},
        {"2 2\n2 2\n1 1\n", "vertex 1 lists vertex 2 twice"},
        {"2 1 1\n2 -5\n1 -5\n", "g:2:3: error: the edge's weight must be"},
        {"", "holds no graph"},
        {"% a pair\r2 1\r2\r1\r", "g:1:9: error: lines end with a carriage return alone"},
        {"5 0\n\n\n\n\n\n", "more ranks than cores: 5 ranks, but the machine has 4"},
        {"# POINT TO POINT\nE\t0\t1\t80 bytes\t1 msgs sent\n", "the output of rank 1 is missing"},
        {"# POINT TO POINT\nE\t0\t1\t80 by", "expected 'bytes'"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("g", cases[i][0]);

        Outcome outcome = run(test, "doall map g --machine 2:1e9,2:4e9");

        CU_ASSERT_EQUAL(outcome.status, 1);
        expect_contains(cases[i][0], outcome.err, cases[i][1]);
    }
}

TEST(wrong_usage_is_explained)
{
    static const char *const cases[][2] = {
        {"--pattern ring", "--machine is needed"},
        {"--machine 4:1e9", "either a graph file or --pattern"},
        {"--pattern ring --machine 4", "'4' is not COUNT:BANDWIDTH"},
        {"--pattern ring --machine 4:0", "'0' is not a bandwidth"},
        {"--pattern ring --machine 4:1e9:nan", "'nan' is not a latency"},
        {"--pattern ring --machine 9999:1,9999:1", "at most"},
        {"--pattern ring --machine none.xml", "hwloc cannot read a topology from none.xml"},
        {"--pattern ring --machine 4:1 --sweep 4,2", "rising"},
        {"--pattern ring --machine 4:1,4:1 --cores-per-node 3", "no level"},
        {"--pattern ring --machine 4:1 --partitioner best", "the partitioners are"},
        {"g --machine 4:1 --rankfile g", "would overwrite"},
    };

    write_file("g", "1 0\n\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Outcome outcome = run(test, "doall map %s", cases[i][0]);

        CU_ASSERT_EQUAL(outcome.status, 2);
        expect_contains(cases[i][0], outcome.err, cases[i][1]);
    }
}

/* Both directions add up, and so do the user's messages and the library's. C repeats I. */
TEST(open_mpis_monitoring_is_read)
{
    write_file("p.0.prof", "# POINT TO POINT\nE\t0\t1\t8000 bytes\t1 msgs sent\t0,0,1\n"
                           "I\t0\t1\t80 bytes\t2 msgs sent\n# OSC\n# COLLECTIVES\n"
                           "C\t0\t1\t80 bytes\t2 msgs sent\nD\tMPI_COMM_WORLD\tprocs: 0,1,2\n"
                           "O2A\t0\t80 bytes\t1 msgs sent\n");
    write_file("p.1.prof", "# POINT TO POINT\nE\t1\t0\t20 bytes\t4 msgs sent\n");
    write_file("p.2.prof", "# POINT TO POINT\n# COLLECTIVES\nO2A\t2\t0 bytes\t0 msgs sent\n");
    expect_contains("the report", run_ok(test, "doall map p.*.prof --machine 3:100"), "3 ranks");
    CU_ASSERT_DOUBLE_EQUAL(
        json_time(run_ok(test, "doall map p.*.prof --machine 3:100:1000 --format json")), 7081,
        1e-6);
}

TEST(hwloc_describes_the_node)
{
    const char *out = run_ok(test, "HWLOC_SYNTHETIC='pack:2 l3:2 l2:3 core:1 pu:2' doall map "
                                   "--pattern ring --machine 2:1e9,hwloc:4e9/8e9/16e9 --effort 0");

    expect_contains("the levels", out, "2 nodes of 2 packages of 2 l3caches of 3 cores");
    expect_contains("the speeds", out, "between l3caches, at 8 GB/s");
}

TEST(launchers_get_their_files)
{
    write_file("g", "4 2\n3\n4\n1\n2\n");
    write_file("hosts", "# the nodes\r\nash slots=2\r\nash\r\n\r\nelm");
    run_ok(test,
           "doall map g --machine 2:1e9,2:9e9 --hostfile hosts --rankfile ranks --slurm slurm");
    expect_text("the rankfile", read_file(test, "ranks"),
                "rank 0=ash slot=0\nrank 1=elm slot=0\nrank 2=ash slot=1\nrank 3=elm slot=1\n");
    expect_text("Slurm's", read_file(test, "slurm"), "ash\nelm\nash\nelm\n");
    expect_contains("too few", run(test, "doall map g --machine 2:1,2:9 --hosts a --slurm s").err,
                    "uses 2 nodes, but the hosts name only 1");
}

TEST(pictures_and_sweeps_come_out_and_mappings_repeat)
{
    const char *command = "doall map --pattern irregular --machine 2:2e9,3:6e9,4:3e10 --effort 0.1";
    const char *picture = run_ok(test, "%s --format svg", command);

    expect_text("a second run", run_ok(test, "%s --format svg", command), picture);
    expect_contains("the picture", picture, "<title>rank 23 on core ");
    expect_contains("the table", run_ok(test, "%s --sweep 8,24", command),
                    "ranks    bisection         kway       layers          all       linear");
    expect_contains("the plot", run_ok(test, "%s --sweep 8,24 --format svg", command),
                    "Time to find the mapping");
    expect_contains("the JSON", run_ok(test, "%s --sweep 8 --format json", command),
                    "\"method\": \"round-robin\"");
}
