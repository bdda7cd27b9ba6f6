hone_add_test(script_test SOURCES parser_test.cpp parser_limits_test.cpp harness_test.cpp LIBRARIES hone_checker)

hone_add_script_run(script_features "[5-9]" --validate ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
hone_add_script_run(conformance_O "[3-9][0-9]" -O --verify-each)
hone_add_script_run(conformance_Os "[3-9][0-9]" -Os --verify-each)
hone_add_script_run(conformance_lowered "[3-9][0-9]" -O --lower=int64 --verify-each)
hone_add_script_run(conformance_copies "[1-9]" --passes=lower_var_copies --verify-each --filter /copies/)

if(HONE_CORPUS)
  hone_add_script_run(conformance_corpus "[3-9][0-9][0-9]" -O --lower=int64 ${HONE_CORPUS}/conformance)
  # Debian 12's lavapipe 22 crashes on some of these scripts with or without Hone.
  if(has_old_packages)
    set_tests_properties(conformance_corpus PROPERTIES DISABLED TRUE)
  endif()
endif()
