find_package(Eigen3 REQUIRED NO_MODULE)
find_package(PkgConfig REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy>=1.0.3)
pkg_check_modules(fftw REQUIRED IMPORTED_TARGET fftw3f)
find_library(FFTW_THREADS fftw3f_threads HINTS ${fftw_LIBRARY_DIRS} REQUIRED)

add_library(nfisac-kernels STATIC
    array_fft.cc
    combiner.cc
    delay_nodes.cc
    filter_bank.cc
    focus.cc
    fractional_delay.cc
    gridless/beam_search.cc
    gridless/calibration.cc
    gridless/delay_search.cc
    gridless/estimator.cc
    gridless/path_fit.cc
    gridless/place_prior.cc
    gridless/posterior.cc
    gridless/pursuit.cc
    gridless/search_grid.cc
    gridless/sensing_prior.cc
    gridless/strength_prior.cc
    gridless/visibility.cc
    gridless/waves.cc
    inner_product.cc
    noise.cc
    ofdm.cc
    panel.cc
    product.cc
    propagator.cc
    renderer.cc
    renderer_meshes.cc
    scattering/convolution.cc
    scattering/coupling.cc
    scattering/creases.cc
    scattering/filon.cc
    scattering/hinges.cc
    scattering/moving.cc
    scattering/optics.cc
    scattering/radiation.cc
    scattering/sampling.cc
    scattering/screen.cc
    scattering/shadows.cc
    scattering/shell.cc
    scattering/sources.cc
    scattering/subarrays.cc
    scattering/surface.cc
    scattering/taps.cc
    scattering/tidying.cc
    scattering/voxels.cc
    segment.cc
    sharpening.cc
    signals.cc
    simd.cc
    spread.cc
    trajectory.cc
    wavefront.cc
)
target_include_directories(nfisac-kernels PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
target_link_libraries(nfisac-kernels
    PUBLIC Eigen3::Eigen
    PRIVATE PkgConfig::highway ${FFTW_THREADS} PkgConfig::fftw
)
# Fusing only where the code says so keeps the output the same for every chunk size.
target_compile_options(nfisac-kernels PRIVATE -ffp-contract=off)
# The kernels keep vectors in structs, which Arm's scalable vectors do not allow.
target_compile_definitions(nfisac-kernels PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_SSSE3)"
)
# GCC cannot see that Eigen's unrolled sum stays within a vector of at most four.
set_source_files_properties(gridless/search_grid.cc PROPERTIES COMPILE_OPTIONS -Wno-array-bounds)
