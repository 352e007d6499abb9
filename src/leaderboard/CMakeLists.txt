rankd_layer(leaderboard rankd_ranking rankd_calendar)
# Its folders call each other on every write, and share most of their headers, so they make one unit.
set_target_properties(rankd_leaderboard PROPERTIES UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE 0)
