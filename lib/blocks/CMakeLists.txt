add_library(nfisac-blocks STATIC
    array_ofdm.cc
    failure.cc
    guarded_block.cc
    mmse_combiner.cc
    propagation.cc
)
target_link_libraries(nfisac-blocks PUBLIC nfisac-kernels gnuradio::gnuradio-runtime)
