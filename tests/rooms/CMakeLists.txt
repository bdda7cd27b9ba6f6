add_test(NAME rooms COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_rooms.py)
add_test(NAME portability COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_portability.py)
