modals: [will, would, shall, should, may, might, must, can, could]
