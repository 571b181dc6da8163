serin_library(serin_portal_apollo PUBLIC serin_portal_gateway PRIVATE serin_apollo)
# These wait on the admin service, so optimising them costs build time and saves little.
target_compile_options(serin_portal_apollo PRIVATE -O1)
