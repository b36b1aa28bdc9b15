find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
# It must be the pybind11 that GNU Radio was built with, so it comes from the system, not from pip.
find_package(pybind11 REQUIRED)

if(SKBUILD)
    set(package nfisac)
    set(companion_blocks nfisac/grc)
else()
    set(NFISAC_PYTHON_DIR lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages
        CACHE STRING "Where the Python package goes, under the prefix")
    set(package ${NFISAC_PYTHON_DIR}/nfisac)
    set(companion_blocks share/gnuradio/grc/blocks)
    install(DIRECTORY nfisac/ DESTINATION ${package} PATTERN __pycache__ EXCLUDE)
endif()

if(Gnuradio_FOUND)
    # Some builds of GNU Radio blank pybind11's ABI tags. Its base classes are then visible only
    # to modules that do the same.
    file(READ ${Gnuradio_DIR}/GrPybind.cmake gnuradio_binding_rules)
    if(gnuradio_binding_rules MATCHES PYBIND11_BUILD_ABI)
        add_compile_definitions(PYBIND11_COMPILER_TYPE="" PYBIND11_BUILD_ABI="")
    endif()

    pybind11_add_module(_blocks NO_EXTRAS bindings/blocks.cc)
    target_link_libraries(_blocks PRIVATE nfisac-blocks)
    install(TARGETS _blocks DESTINATION ${package})
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/grc/ DESTINATION ${companion_blocks})
endif()

pybind11_add_module(_kernels NO_EXTRAS bindings/kernels.cc bindings/gridless.cc
    bindings/imaging.cc bindings/scattering.cc)
target_link_libraries(_kernels PRIVATE nfisac-kernels)
install(TARGETS _kernels DESTINATION ${package})
